;; Usage: allocate.ss MEGABYTES
(define kept #f)
(do ([i (* 1000 (string->number (car (command-line-arguments)))) (- i 1)]) ((= i 0))
  (set! kept (make-bytevector 984)))
