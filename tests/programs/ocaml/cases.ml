(* Runs on OCaml 4 and 5. Each argument is one step. *)

let kill signal = Unix.kill (Unix.getpid ()) signal

let in_child work =
  match Unix.fork () with
  | 0 -> work (); exit 0
  | child -> if snd (Unix.waitpid [] child) <> Unix.WEXITED 0 then exit 9

let forked () =
  let before = Work.allocated () and stat = Gc.quick_stat () in
  Work.churn 5000;
  Printf.printf "{\"pid\": %d, \"minors\": %d, \"allocated\": %s}\n" (Unix.getpid ())
    ((Gc.quick_stat ()).minor_collections - stat.minor_collections)
    (Work.bytes (Work.allocated () -. before))

let daemon () =
  if Unix.fork () = 0 then begin
    Work.wait_for "go";
    in_child (fun () -> Work.churn 2000);
    if Sys.command (Filename.quote Sys.executable_name ^ " churn") = 0 then Work.touch "done";
    exit 0
  end

let show_environment () =
  List.iter
    (fun name -> print_endline (Option.value (Sys.getenv_opt name) ~default:"unset"))
    [ "OCAMLRUNPARAM"; "CAMLRUNPARAM"; "OCAML_RUNTIME_EVENTS_START";
      "OCAML_RUNTIME_EVENTS_DIR"; "OCAML_RUNTIME_EVENTS_PRESERVE" ];
  Printf.printf "%d %d\n%!" (Gc.get ()).minor_heap_size (Array.length (Sys.readdir "/proc/self/fd"));
  print_endline (Sys.runtime_parameters ());
  ignore (Sys.command "env | grep CAML | sort; ls")

(* The program's own clocks, around calls that do nothing but collect. *)
let time_collections () =
  let wall = ref 0. and cpu = ref 0. in
  for _ = 1 to 12 do
    let data = List.init 150_000 (fun i -> (i, i)) in
    (* Reading the CPU clock often ends a time slice, so it stays outside. *)
    let cpu_before = Sys.time () in
    let wall_before = Unix.gettimeofday () in
    Gc.minor ();
    wall := !wall +. Unix.gettimeofday () -. wall_before;
    cpu := !cpu +. Sys.time () -. cpu_before;
    ignore (Sys.opaque_identity data)
  done;
  Printf.printf "{\"wall\": %.0f, \"cpu\": %.0f}\n" (!wall *. 1e9) (!cpu *. 1e9)

let collect_with_finaliser finaliser =
  Gc.finalise (fun _ -> finaliser ()) (Bytes.create (Array.length Sys.argv));
  try Gc.full_major () with Exit -> ()

let step = function
  | "churn" -> Work.churn 30_000
  | "little" -> Work.garbage 1000; ignore (Sys.opaque_identity (Array.make 5000 0))
  | "flood" -> Work.garbage 100_000_000
  | "arrays" -> for i = 1 to 300 do ignore (Sys.opaque_identity (Array.make 20_000 i)) done
  | "slices" -> for _ = 1 to 200 do Work.churn 20; ignore (Gc.major_slice 0) done
  | "explicit" -> Gc.minor (); Gc.major (); Gc.full_major (); Gc.compact (); ignore (Gc.stat ())
  | "compact" -> Gc.compact ()
  | "timed" -> time_collections ()
  | "slow-finaliser" -> collect_with_finaliser (fun () -> Unix.sleepf 0.3)
  | "raising-finaliser" -> collect_with_finaliser (fun () -> raise Exit)
  | "counts" -> Work.print_counts ()
  | "environment" -> show_environment ()
  | "ready" -> Work.touch "ready"
  | "wait" -> Work.wait_for "go"
  | "fork" -> in_child forked
  | "fork-exec" -> in_child (fun () -> Unix.execvp "true" [| "true" |])
  | "fork-little" -> in_child (fun () -> Work.garbage 1000)
  | "fork-_exit" -> in_child (fun () -> Work.garbage 1000; Unix._exit 0)
  | "fork-kill" -> in_child (fun () -> Gc.minor (); kill Sys.sigkill)
  | "daemon" -> daemon ()
  | "exec" -> Unix.execv Sys.executable_name [| Sys.executable_name; "little"; "compact" |]
  | "exit" -> exit 3
  | "_exit" -> Unix._exit 4
  | "raise" -> failwith "as asked"
  | "term" -> kill Sys.sigterm
  | "kill" -> kill Sys.sigkill
  | other -> invalid_arg other

let () = List.iter step (List.tl (Array.to_list Sys.argv))
