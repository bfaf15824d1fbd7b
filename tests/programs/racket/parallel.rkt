#lang racket/base
;; Allocates in two places and a future, then prints the runtime's own figures as JSON.
(require ffi/unsafe/vm racket/future racket/place)

(define (churn)
  (define kept (make-vector 100 #f))
  (for ([i 200000])
    (vector-set! kept (modulo i 100) (make-vector 100 i))))

(define (start-worker)
  (place channel (churn)))

(module+ main
  (define workers (list (start-worker) (start-worker)))
  (touch (future churn))
  (for-each place-wait workers)
  (collect-garbage)
  (printf "{\"collections\": ~a, \"allocated\": ~a, \"gc_ms\": ~a}\n"
          (vm-eval '(collections)) (current-memory-use 'cumulative) (current-gc-milliseconds)))
