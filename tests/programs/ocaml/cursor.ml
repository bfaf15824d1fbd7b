(* Reads its own runtime events, as a program that monitors itself does. Needs OCaml 5. *)

type Runtime_events.User.tag += Mark

let mark = Runtime_events.User.register "mark" Mark Runtime_events.Type.int

let () =
  Runtime_events.start ();
  let cursor = Runtime_events.create_cursor None and seen = ref 0 in
  let runtime_begin _ _ phase = if phase = Runtime_events.EV_EXPLICIT_GC_MINOR then incr seen in
  for i = 1 to 7 do
    Runtime_events.User.write mark i;
    Gc.minor ()
  done;
  ignore (Runtime_events.read_poll cursor (Runtime_events.Callbacks.create ~runtime_begin ()) None);
  Printf.printf "%d\n%!" !seen;
  match Sys.argv with
  | [| _; "pause" |] -> Runtime_events.pause (); Work.churn 5000; Runtime_events.resume ()
  | [| _; "kill" |] -> Unix.kill (Unix.getpid ()) Sys.sigkill
  | _ -> ()
