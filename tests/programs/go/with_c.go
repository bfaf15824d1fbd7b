//go:build with_c
// +build with_c

package main

// // A thread that is made before Go's own and soon ends, as some C libraries have.
// #define _GNU_SOURCE
// #include <pthread.h>
// #include <unistd.h>
//
// static void *linger(void *unused) {
//     usleep(5000);
//     return unused;
// }
//
// __attribute__((constructor)) static void start_thread(void) {
//     pthread_t thread;
//     pthread_create(&thread, NULL, linger, NULL);
//     pthread_setname_np(thread, "early");
//     pthread_detach(thread);
// }
import "C"
