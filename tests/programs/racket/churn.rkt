#lang racket/base
;; Usage: churn.rkt [ENDING]
;; Allocates, makes five major collections, prints the runtime's own figures as JSON, and ends.
(require ffi/unsafe ffi/unsafe/vm)

(define chez-collections (vm-eval 'collections))
(define chez-freed (vm-eval 'bytes-deallocated))
(define chez-peak (vm-eval 'maximum-memory-bytes))
(define kill (get-ffi-obj "kill" #f (_fun _int _int -> _int)))
(define getpid (get-ffi-obj "getpid" #f (_fun -> _int)))

(define kept (make-vector 1000 #f))
(for ([round 5])
  (for ([i 100000])
    (vector-set! kept (modulo i 1000) (make-vector 100 i)))
  (collect-garbage))

(printf "{\"collections\": ~a, \"allocated\": ~a, \"freed\": ~a, \"peak\": ~a, \"gc_ms\": ~a, \"version\": ~s}\n"
        (chez-collections) (current-memory-use 'cumulative) (chez-freed) (chez-peak)
        (current-gc-milliseconds) (version))
(flush-output)

(define arguments (current-command-line-arguments))
(case (and (positive? (vector-length arguments)) (vector-ref arguments 0))
  [("exit") (exit 3)]
  [("raise") (error "on purpose")]
  [("hup") (kill (getpid) 1) (sleep 60)]
  [("int") (kill (getpid) 2) (sleep 60)]
  [("kill") (kill (getpid) 9)]
  [("term") (kill (getpid) 15) (sleep 60)]
  [else (void)])
