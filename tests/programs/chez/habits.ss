;; Usage: habits.ss HABIT
;; Each bad habit goes on until it has cost enough time to be noticed, on a machine of any speed.
(define (gc-milliseconds)
  (let ([time (sstats-gc-cpu (statistics))])
    (+ (* 1000 (time-second time)) (quotient (time-nanosecond time) 1000000))))
(define (full) (collect 4 1 4))
(define kept '())
(define (keep! megabytes) (set! kept (cons (iota (* 65536 megabytes)) kept)))
(define (churn megabytes) (do ([i 0 (+ i 1)]) ((= i (* 1000 megabytes))) (make-bytevector 1000)))
(define (until-costly step) (do () ((> (gc-milliseconds) 200)) (step)))

(case (string->symbol (car (command-line-arguments)))
  [(leaks) (do ([i 0 (+ i 1)]) ((= i 9))
             (set! kept (cons (make-bytevector 10000000) kept))
             (churn 50)
             (full))]
  [(fills-then-stays) (set! kept (make-bytevector 90000000))
                      (do ([i 0 (+ i 1)]) ((= i 9)) (full))]
  [(thrashes) (keep! 2) (do ([i 0 (+ i 1)]) ((= i 5)) (full)) (until-costly full)]
  [(hoards) (do ([i 0 (+ i 1)]) ((= i 12)) (set! kept '()) (keep! 16))
            (until-costly (lambda () (set! kept '()) (keep! 16)))]
  [(hiccups) (do ([i 0 (+ i 1)]) ((= i 500)) (collect 0))
             (collect-request-handler void)
             (let grow ([megabytes 64])
               (keep! megabytes)
               (let ([before (gc-milliseconds)])
                 (full)
                 (when (< (- (gc-milliseconds) before) 110) (grow (* 2 megabytes)))))]
  [(healthy) (churn 300)])
