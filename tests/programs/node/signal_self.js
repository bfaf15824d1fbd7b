'use strict';
process.kill(process.pid, 'SIGCONT');
