(* Builds trees, some of which it keeps in an old array, and ends as its first argument says.
   stand_in.c takes the same arguments. *)
datatype tree = Leaf | Node of tree * tree

fun build 0 = Leaf
  | build depth = Node (build (depth - 1), build (depth - 1))

fun size Leaf = 1
  | size (Node (left, right)) = size left + size right

val kept = Array.array (500, Leaf)

fun churn 0 = ()
  | churn rounds =
      (Array.update (kept, rounds mod Array.length kept, build (6 + rounds mod 4));
       churn (rounds - 1))

fun saveTruth () =
  let
    open MLton.GC.Statistics
    val out = TextIO.openOut "truth.json"
    val () = MLton.GC.collect ()
    val collections = numCopyingGCs () + numMarkCompactGCs () + numMinorGCs ()
  in
    TextIO.output (out, concat ["{\"collections\":", IntInf.toString collections,
                                ",\"allocated\":", IntInf.toString (bytesAllocated ()), "}"]);
    TextIO.closeOut out
  end

fun die signal = Posix.Process.kill (Posix.Process.K_PROC (Posix.ProcEnv.getpid ()), signal)

fun showNextDescriptor () =
  print (SysWord.fmt StringCvt.DEC (Posix.FileSys.fdToWord (Posix.IO.dup Posix.FileSys.stdout))
         ^ "\n")

fun finish "exit" = OS.Process.exit OS.Process.failure
  | finish "raise" = raise Fail "as asked"
  | finish "posix-exit" = (saveTruth (); Posix.Process.exit 0w3)
  | finish "term" = (saveTruth (); die Posix.Signal.term)
  | finish "kill" = (saveTruth (); die Posix.Signal.kill)
  | finish "wait" = (saveTruth (); Posix.Process.pause ())
  | finish "exec" = (saveTruth (); Posix.Process.execp ("true", ["true"]))
  | finish "descriptor" = showNextDescriptor ()
  | finish "messages" = (MLton.GC.setMessages true; MLton.GC.collect (); MLton.GC.setMessages false)
  | finish "untimed" = (MLton.Rusage.measureGC false; churn 5000)
  | finish "fork" =
      (case Posix.Process.fork () of
         NONE => (churn 2000; MLton.GC.collect ())
       | SOME _ => ignore (Posix.Process.wait ()))
  | finish _ = ()

val arguments = CommandLine.arguments ()
val ending = case arguments of [] => "" | first :: _ => first
val () = if ending = "idle" then () else churn 20000
val () = print (String.concatWith " " (CommandLine.name () :: arguments) ^ "\n")
val () = print (Int.toString (Array.foldl (fn (tree, sum) => size tree + sum) 0 kept) ^ "\n")
val () = finish ending
