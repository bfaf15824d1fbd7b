let work () =
  for _ = 1 to 20 do
    Work.churn 300;
    Thread.yield ()
  done

let () = List.iter Thread.join (List.init 3 (fun _ -> Thread.create work ()))
