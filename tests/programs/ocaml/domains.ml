(* Needs OCaml 5. *)

let together count work =
  List.iter Domain.join (List.init count (fun _ -> Domain.spawn work))

let wait_on_condition () =
  let lock = Mutex.create () and woken = Condition.create () in
  Mutex.lock lock;
  let waker =
    Domain.spawn (fun () -> Unix.sleepf 0.3; Mutex.lock lock; Condition.signal woken; Mutex.unlock lock)
  in
  Condition.wait woken lock;
  Mutex.unlock lock;
  Domain.join waker

let leave_running () =
  let worked = Atomic.make false in
  let work () =
    Work.churn 3000;
    Atomic.set worked true;
    Unix.sleep 1000
  in
  ignore (Domain.spawn work);
  while not (Atomic.get worked) do Unix.sleepf 0.005 done

let () =
  match Sys.argv.(1) with
  | "parallel" -> together 2 (fun () -> Work.churn 8000)
  | "succession" -> for _ = 1 to 5 do together 1 (fun () -> Work.churn 1550) done
  | "explicit" -> together 1 (fun () -> Gc.full_major (); Gc.compact ())
  | "unjoined" -> leave_running ()
  | "condition" -> wait_on_condition ()
  | other -> invalid_arg other
