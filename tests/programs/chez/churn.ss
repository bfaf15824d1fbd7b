;; Usage: churn.ss [ENDING]
;; Allocates, prints the runtime's own figures as JSON, and ends. Like a program from Idris 2, it
;; has a collection handler of its own and ends with a full collection.
(define ending (and (pair? (command-line-arguments)) (car (command-line-arguments))))
(collect-request-handler (lambda () (collect)))

(define kept (make-vector 1000 #f))
(do ([i 0 (+ i 1)]) ((= i 500000))
  (vector-set! kept (modulo i 1000) (make-vector 100 i)))
(if (equal? ending "static")
    (collect (collect-maximum-generation) 'static)
    (collect (collect-maximum-generation) 1 (collect-maximum-generation)))

(let ([time (sstats-gc-cpu (statistics))])
  (printf "{\"collections\": ~a, \"allocated\": ~a, \"gc_ns\": ~a}\n"
          (collections) (+ (bytes-deallocated) (bytes-allocated))
          (+ (* (time-second time) 1000000000) (time-nanosecond time))))
(flush-output-port)

(cond
  [(equal? ending "exit") (exit 3)]
  [(equal? ending "raise") (error 'churn "on purpose")]
  [(equal? ending "kill") (system (format "kill -9 ~a" (get-process-id)))]
  [(equal? ending "term") (system (format "kill ~a" (get-process-id)))])
