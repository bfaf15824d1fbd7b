(* Usage: trees DEPTH. Keeps a tree that deep, and builds and drops smaller ones, 100 million nodes
   in all. *)
datatype tree = Leaf | Node of tree * tree

fun build 0 = Leaf
  | build depth = Node (build (depth - 1), build (depth - 1))

fun size Leaf = 1
  | size (Node (left, right)) = size left + size right

val depth = valOf (Int.fromString (hd (CommandLine.arguments ())))
val kept = build depth

fun churn leaves = if leaves >= 100000000 then leaves else churn (leaves + size (build (depth - 2)))

val () = print (Int.toString (churn 0 + size kept) ^ "\n")
