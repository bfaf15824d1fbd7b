;; Usage: fork.ss VECTORS
;; Forks between two collections. The child makes that many vectors, and prints what it allocated.
(load-shared-object "libc.so.6")
(define kept (box #f))
(define (work count)
  (do ([i 0 (+ i 1)]) ((= i count))
    (set-box! kept (make-vector 100 i))))
(define (allocated) (+ (bytes-deallocated) (bytes-allocated)))
(define fork (foreign-procedure "fork" () int))
(define wait (foreign-procedure "wait" (void*) int))

(define (main count)
  (work 8000)
  (let ([before (allocated)])
    (cond
      [(= (fork) 0)
       (work count)
       (printf "{\"pid\": ~a, \"allocated\": ~a}\n" (get-process-id) (- (allocated) before))]
      [else (wait 0)])))
(main (string->number (car (command-line-arguments))))
