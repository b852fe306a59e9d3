// Usage: Online.exe ADDRESS TICKET FLAGS PATIENCE_S [CERTIFICATE_SHA1]
// Keeps a session up, obeys the lines `press` and `leave`, and prints its state at each change.
using System;
using System.Collections.Concurrent;
using System.Net.Security;
using System.Threading;
using Pitwall;

static class Online {
  static void Main(string[] args) {
    var orders = new ConcurrentQueue<string>();
    new Thread(() => {
      for (string line; (line = Console.ReadLine()) != null;) orders.Enqueue(line);
    }) { IsBackground = true }.Start();

    RemoteCertificateValidationCallback trust = null;
    if (args.Length > 4) trust = (sender, certificate, chain, errors) => certificate.GetCertHashString() == args[4];
    var client = new Client(args[1], flags: (ClientFlags)Enum.Parse(typeof(ClientFlags), args[2]));
    using (var session = new Session(client, args[0], double.Parse(args[3]), trust)) {
      for (string shown = ""; session.Update(8);) {
        ClientStatus now = client.Status;
        string state = $"{now.Phase} {now.Connection} udp={now.DatagramsWork} applied={now.InputsApplied}";
        if (state != shown) Console.WriteLine(shown = state);
        if (!orders.TryDequeue(out string order)) continue;
        if (order == "press") client.Press(Skill.Jump);
        if (order != "leave") continue;
        client.Leave();
        // Disposing of the session tells the server, if one can be reached at once.
        if (client.Status.Done != 0) break;
      }
      Console.WriteLine($"{session.Failure}|{session.Problem}|desyncs={client.Status.Desyncs}");
    }
  }
}
