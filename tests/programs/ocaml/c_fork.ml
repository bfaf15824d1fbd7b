external fork : unit -> int = "fork_in_c"

let () =
  let child = fork () in
  Work.churn 10_000;
  if child > 0 then begin
    if snd (Unix.waitpid [] child) <> Unix.WEXITED 0 then exit 9;
    Work.print_counts ()
  end
