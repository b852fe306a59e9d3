// Plays one match, boosting whenever it can.
//   mcs Play.cs PREFIX/share/pitwall/csharp/Pitwall.cs
//   LD_LIBRARY_PATH=PREFIX/lib mono Play.exe HOST PORT TICKET
using System;
using System.Diagnostics;
using System.Net.Sockets;
using Pitwall;

static class Play {
  static int Main(string[] args) {
    using (var client = new Client(ticket: args[2], car: "speed"))
    using (var socket = new TcpClient(args[0], int.Parse(args[1])) { NoDelay = true }.Client) {
      var buffer = new byte[65536];
      var clock = Stopwatch.StartNew();
      while (client.Status.Done == 0) {
        for (int size; (size = client.TakeOutput(buffer)) > 0;) {
          socket.Send(buffer, 0, size, SocketFlags.None, out SocketError _);
        }
        if (socket.Poll(8000, SelectMode.SelectRead)) {
          int size = socket.Receive(buffer, 0, buffer.Length, SocketFlags.None, out SocketError _);
          if (size == 0 && client.Reconnect()) throw new Exception("a game would connect again here");
          client.Receive(buffer, size);
        }
        Car[] cars = client.Race()?.Cars();  // What a game would draw.
        if (cars != null && (cars[client.Status.Seat].Ready & 1 << (int)Skill.Boost) != 0) {
          client.Press(Skill.Boost);
        }
        client.Update(clock.Elapsed.TotalSeconds);
      }
      if (client.Status.Phase != Phase.Ended) {
        Console.Error.WriteLine(client.Text(ClientText.Problem));
        return 1;
      }
      Race race = client.Race(Certainty.Confirmed);
      Console.WriteLine($"rank {race.Cars()[client.Status.Seat].Rank}, hash {race.State.Hash:x16}");
      return 0;
    }
  }
}
