// Usage: Package HOST_FOLDER NAME
// Makes two native launchers of NAME.dll, which is in this folder: NAME beside it, and single/NAME,
// which has the runtime and the program inside it.
using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Microsoft.NET.HostModel.AppHost;
using Microsoft.NET.HostModel.Bundle;

internal static class Package
{
    private static void Main(string[] arguments)
    {
        string hosts = arguments[0];
        string name = arguments[1];
        string program = $"{name}.dll";
        HostWriter.CreateAppHost(Path.Join(hosts, "apphost"), name, program);
        HostWriter.CreateAppHost(Path.Join(hosts, "singlefilehost"), "host", program);
        var files = Directory.GetFiles(RuntimeEnvironment.GetRuntimeDirectory(), "System.*.dll")
            .Concat(Directory.GetFiles(RuntimeEnvironment.GetRuntimeDirectory(), "Microsoft.Win32.*.dll"))
            .Append(program)
            .Select(path => new FileSpec(path, Path.GetFileName(path)))
            .Append(new FileSpec("host", name));
        new Bundler(name, "single", targetFrameworkVersion: Environment.Version)
            .GenerateBundle(files.ToList());
    }
}
