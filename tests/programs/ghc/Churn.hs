-- Builds maps, prints its arguments and whether statistics are on, and ends as it is told to.
module Main (main) where

import Control.Concurrent (forkIO, newEmptyMVar, putMVar, takeMVar, threadDelay)
import Control.Exception (evaluate)
import Control.Monad (forM, forever, void, when, (>=>))
import qualified Data.Map.Strict as Map
import GHC.Stats (RTSStats (..), getRTSStats, getRTSStatsEnabled)
import System.Environment (getArgs, lookupEnv)
import System.Exit (ExitCode (..), exitWith)
import System.IO (hFlush, isEOF, stdout)
import System.Mem (performMajorGC)
import System.Posix.Process (executeFile, exitImmediately, forkProcess, getProcessStatus)
import System.Posix.Signals (raiseSignal, sigINT, sigKILL, sigTERM)

churn :: Int -> IO ()
churn size = void . evaluate . Map.size $ Map.fromList [(n * 7919 `mod` size, n) | n <- [1 .. size]]

churnInThreads :: IO ()
churnInThreads = do
  ends <- forM [60000, 60001] $ \size -> do
    end <- newEmptyMVar
    _ <- forkIO (churn size >> putMVar end ())
    pure end
  mapM_ takeMVar ends

-- A collection just before leaves too little to allocate for another to come between.
saveTruth :: IO ()
saveTruth = do
  performMajorGC
  stats <- getRTSStats
  writeFile "truth.json" $
    concat ["{\"collections\":", show (gcs stats), ",\"allocated\":", show (allocated_bytes stats), "}"]

finish :: [String] -> IO ()
finish ["exit"] = exitWith (ExitFailure 3)
finish ["raise"] = error "as asked"
finish ["int"] = raiseSignal sigINT >> forever (threadDelay 1000000)
finish ["term"] = saveTruth >> raiseSignal sigTERM
finish ["kill"] = saveTruth >> raiseSignal sigKILL
finish ["immediately"] = saveTruth >> exitImmediately (ExitFailure 4)
finish ["exec"] = saveTruth >> executeFile "true" True [] Nothing
finish ["wait"] = performMajorGC >> putStrLn "waiting" >> hFlush stdout >> void isEOF
finish ["fork"] = (forkProcess >=> void . getProcessStatus True False) (churn 10000)
finish _ = pure ()

main :: IO ()
main = do
  arguments <- getArgs
  when (arguments /= ["idle"]) churnInThreads
  print arguments
  getRTSStatsEnabled >>= print
  lookupEnv "GHCRTS" >>= print
  hFlush stdout
  finish arguments
