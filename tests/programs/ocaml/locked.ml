(* Locks its memory, as a program that must never be paged out does, and prints the KiB resident. *)

external lock_memory : unit -> bool = "lock_memory"

let rec resident status =
  try Scanf.sscanf (input_line status) "VmRSS: %d" Fun.id with Scanf.Scan_failure _ -> resident status

let () =
  if not (lock_memory ()) then exit 77;
  print_int (resident (open_in "/proc/self/status"));
  Work.churn 2000
