// Usage: Churn [ENDING [ROUNDS]]
// Allocates, prints the runtime's own figures as JSON, and ends as asked.
using System;
using System.Diagnostics;
using System.Linq;
using System.Threading;

internal static class Churn
{
    private static readonly object[] Kept = new object[16];

    private static void Allocate(int rounds)
    {
        for (int round = 0; round < rounds; round++)
        {
            var batch = new object[4000];
            for (int i = 0; i < 40000; i++)
            {
                batch[i / 10] = new long[20];
            }
            batch[0] = new byte[500000 + (round % 7 * 100000)];
            Kept[round % Kept.Length] = batch;
        }
    }

    private static void CollectEachWay()
    {
        long before = GC.GetGCMemoryInfo(GCKind.Background).Index;
        GC.Collect(2, GCCollectionMode.Forced, blocking: false);
        while (GC.GetGCMemoryInfo(GCKind.Background).Index == before &&
               GC.GetGCMemoryInfo(GCKind.FullBlocking).Index < GC.CollectionCount(0))
        {
            Thread.Sleep(1);
        }
        GC.Collect(0);
        GC.Collect(1);
        GC.Collect(2);
    }

    private static string Figures()
    {
        return FormattableString.Invariant($$"""
            {"version": "{{Environment.Version}}", "allocated": {{GC.GetTotalAllocatedBytes(true)}},
             "paused_ns": {{GC.GetTotalPauseDuration().Ticks * 100}},
             "last_background": {{GC.GetGCMemoryInfo(GCKind.Background).Index}},
             "in_use": {{GC.GetTotalMemory(false)}},
             "counts": [{{GC.CollectionCount(0)}}, {{GC.CollectionCount(1)}}, {{GC.CollectionCount(2)}}]}
            """);
    }

    private static void Run(string command)
    {
        using var child = Process.Start("/bin/sh", ["-c", command]);
        child.WaitForExit();
    }

    private static void ShowSurroundings()
    {
        foreach (string name in Environment.GetEnvironmentVariables().Keys.Cast<string>().Order())
        {
            if (name.Contains("PROFIL") || name.Contains("EventPipe"))
            {
                Console.WriteLine(name);
            }
        }
        Run("env | grep -E 'PROFIL|EventPipe' | sort; ls /proc/$$/fd");
    }

    // Allocates some more for each line of input.
    private static void Serve(int rounds)
    {
        while (Console.ReadLine() != null)
        {
            Allocate(rounds);
            CollectEachWay();
            Console.WriteLine(Figures().ReplaceLineEndings(""));
        }
    }

    private static void Main(string[] arguments)
    {
        string ending = arguments.Length > 0 ? arguments[0] : "return";
        int rounds = arguments.Length > 1 ? int.Parse(arguments[1]) : 60;
        if (ending == "surroundings")
        {
            ShowSurroundings();
            return;
        }
        if (ending == "serve")
        {
            Serve(rounds);
            return;
        }
        if (rounds > 0)
        {
            Allocate(rounds);
            CollectEachWay();
        }
        if (ending == "region" && GC.TryStartNoGCRegion(1000000))
        {
            GC.EndNoGCRegion();
            GC.Collect();
        }
        // This comes after the last collection, and is too small to start another.
        Kept[0] = new byte[1000000];
        Console.WriteLine(Figures());
        switch (ending)
        {
            case "exit":
                Environment.Exit(3);
                break;
            case "throw":
                throw new InvalidOperationException("thrown on purpose");
            case "TERM" or "KILL":
                Run($"kill -{ending} {Environment.ProcessId}");
                Thread.Sleep(Timeout.Infinite);
                break;
        }
    }
}
