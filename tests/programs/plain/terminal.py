"""Usage: terminal.py SCENARIO COMMAND...

Plays a shell with job control on a new terminal, runs COMMAND as its foreground job, and prints
what happened. For all but `plain`, COMMAND must behave like signal_log.
"""
import os
import pty
import signal
import sys
import termios


def play_shell(command, news):
    job = os.fork()
    if job == 0:
        os.setpgid(0, 0)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
        os.tcsetpgrp(0, os.getpid())
        for number in (signal.SIGTTOU, signal.SIGPIPE, signal.SIGINT, signal.SIGQUIT,
                       signal.SIGTSTP):
            signal.signal(number, signal.SIG_DFL)
        os.execvp(command[0], command)
    print(job, file=news, flush=True)
    while True:
        status = os.waitpid(job, os.WUNTRACED)[1]
        if not os.WIFSTOPPED(status):
            print("status", os.waitstatus_to_exitcode(status), file=news, flush=True)
            os._exit(0)
        print("stopped by", os.WSTOPSIG(status), file=news, flush=True)


def rest_of(screen):
    try:
        yield from screen
    except OSError:  # the terminal has closed
        pass


def main():
    signal.alarm(60)
    scenario, command = sys.argv[1], sys.argv[2:]
    reader, writer = os.pipe()
    shell, keyboard = pty.fork()
    if shell == 0:
        modes = termios.tcgetattr(0)
        modes[3] = modes[3] & ~termios.ECHO | termios.NOFLSH
        termios.tcsetattr(0, termios.TCSANOW, modes)
        play_shell(command, os.fdopen(writer, "w"))
    news, screen = os.fdopen(reader), os.fdopen(keyboard)
    job = int(news.readline())

    def send(action):
        action()
        print(screen.readline().strip())

    if scenario != "plain":
        screen.readline()
        # Once this has been passed on, gcstats is past its start.
        send(lambda: os.kill(job, signal.SIGRTMIN + 1))
    if scenario == "keys":
        send(lambda: os.write(keyboard, b"\x03"))
        send(lambda: os.write(keyboard, b"\x1c"))
    elif scenario == "suspend":
        os.write(keyboard, b"\x1a")
        print(news.readline().strip())
        send(lambda: os.killpg(job, signal.SIGCONT))
    elif scenario == "kill":
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGRTMIN + 1):
            send(lambda: os.kill(job, number))
            send(lambda: os.killpg(job, number))
    if scenario != "plain":
        # The highest signal is dealt with last, so any repeat of another shows before it.
        send(lambda: os.kill(job, signal.SIGRTMIN + 1))
        os.kill(job, signal.SIGUSR2)
    print("".join(rest_of(screen)) + news.readline().strip())


main()
