-- Builds lists, and ends as its first argument says.
module Main

import System

churn : Int -> Int -> Int
churn 0 total' = total'
churn rounds total' = churn (rounds - 1) (total' + sum (map (* rounds) [1 .. 1000]))

main : IO ()
main = do
  arguments <- getArgs
  printLn (drop 1 arguments)
  printLn (churn 2000 0)
  when (drop 1 arguments == ["exit"]) (exitWith (ExitFailure 3))
