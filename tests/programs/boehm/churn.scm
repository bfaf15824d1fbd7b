;; Allocates in two threads, and prints Guile's own figures as JSON.
(use-modules (ice-9 threads))

(define (allocate)
  (let ((kept (make-vector 1000 #f)))
    (do ((i 0 (+ i 1)))
        ((= i 100000))
      (vector-set! kept (modulo i 1000) (make-vector 50 i)))))

(let ((other (call-with-new-thread allocate)))
  (allocate)
  (join-thread other))
(gc)

(let ((stats (gc-stats)))
  (simple-format #t "{\"collections\": ~a, \"allocated\": ~a}\n"
                 (assq-ref stats 'gc-times)
                 (assq-ref stats 'heap-total-allocated)))
(force-output)
(when (member "at-once" (command-line))
  (primitive-_exit 0))
