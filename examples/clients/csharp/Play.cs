// Plays one match, boosting whenever it can. The session connects again after a drop.
//   mcs Play.cs PREFIX/share/pitwall/csharp/*.cs
//   LD_LIBRARY_PATH=PREFIX/lib mono Play.exe HOST PORT TICKET
using System;
using Pitwall;

static class Play {
  static int Main(string[] args) {
    var client = new Client(ticket: args[2], car: "speed", flags: ClientFlags.Datagrams);
    using (var session = new Session(client, $"{args[0]}:{args[1]}")) {
      while (session.Update(waitMs: 8)) {  // A game calls Update() once a frame.
        Car[] cars = client.Race()?.Cars();  // What a game would draw.
        if (cars != null && (cars[client.Status.Seat].Ready & 1 << (int)Skill.Boost) != 0) {
          client.Press(Skill.Boost);
        }
      }
      if (session.Failure != null || client.Status.Aborted != 0) {
        Console.Error.WriteLine(session.Problem ?? client.Text(ClientText.Problem));
        return 1;
      }
      Result mine = Array.Find(client.Results(), row => row.Seat == client.Status.Seat);
      Console.WriteLine($"rank {mine.Rank}, hash {client.Status.EndHash:x16}");
      return client.Status.Desyncs == 0 ? 0 : 1;
    }
  }
}
