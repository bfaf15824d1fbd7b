(* What the test programs allocate, and how they tell the runtime's own figures. *)

let kept = Array.make 2000 []

(* Short-lived lists, some of which survive, and now and then a block for the major heap. *)
let churn rounds =
  for i = 1 to rounds do
    kept.(i mod Array.length kept) <- List.init 50 (fun j -> (i, j));
    if i mod 100 = 0 then ignore (Sys.opaque_identity (Array.make 3000 i))
  done

let garbage rounds =
  for i = 1 to rounds do
    ignore (Sys.opaque_identity (ref i))
  done

let bytes words = Printf.sprintf "%.0f" (words *. float (Sys.word_size / 8))

(* Gc.minor_words, unlike Gc.counters, is right in every version. *)
let allocated () =
  let _, promoted, major = Gc.counters () in
  Gc.minor_words () +. major -. promoted

let print_counts () =
  let stat = Gc.quick_stat () in
  Printf.printf
    "{\"minors\": %d, \"majors\": %d, \"promoted\": %s, \"allocated\": %s}\n%!"
    stat.minor_collections stat.major_collections
    (bytes stat.promoted_words) (bytes (allocated ()))

let wait_for path =
  while not (Sys.file_exists path) do
    Unix.sleepf 0.005
  done

let touch path = close_out (open_out path)
