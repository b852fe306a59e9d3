// Plays with the calls of Pitwall.cs that the example leaves out, and prints what they gave.
using System;
using System.Linq;
using System.Net.Sockets;
using Pitwall;

static class Binding {
  static void Main(string[] args) {
    var client = new Client(args[2], "control", ClientFlags.NoPrediction);
    var socket = new TcpClient(args[0], int.Parse(args[1])) { NoDelay = true }.Client;
    var buffer = new byte[65536];
    PieceState[] states = null;
    double load = 0;
    SocketError error;
    for (uint seen = 0; client.Status.Done == 0; client.Update(0)) {
      socket.Send(buffer, 0, client.TakeOutput(buffer), SocketFlags.None, out error);
      if (socket.Poll(8000, SelectMode.SelectRead)) {
        client.Receive(buffer, socket.Receive(buffer, 0, buffer.Length, SocketFlags.None, out error));
      }
      if (client.Status.Frame == seen) continue;
      seen = client.Status.Frame;
      if (seen == 190) client.Press(Skill.Stabilize);
      if (seen == 200) client.Release(Skill.Stabilize);
      if (seen == 220) load = client.Race().Contacts().Sum(contact => contact.Force * contact.Normal.Y);
      states = client.Race().PieceStates(states);
    }
    Race race = client.Race();
    var events = new RaceEvent[8];
    var inputs = new RaceInput[8];
    int tire = Array.FindIndex(race.Pieces(), piece => piece.Kind == PieceKind.Tire);
    Console.WriteLine(string.Join("\n",
        race.Text(RaceText.TrackName), race.Route().Last().Distance.ToString("F0"),
        race.Text(RaceText.PieceName, tire), (1000 * race.Mesh(tire).Max(v => v.Position.Y)).ToString("F0"),
        states.Count(state => state.Visible != 0), load > 0,
        string.Join(" ", events.Take(client.TakeEvents(events)).Select(e => e.Kind)),
        string.Join(" ", inputs.Take(client.TakeInputs(inputs)).Select(i => $"{i.Action}:{i.Skill}:{i.Effect}")),
        $"{race.Text(RaceText.RulesName)}:{race.Rule("skills.boost.frames")}:{race.Rule("respawn.limit")}",
        $"{client.RosterText(RaceText.CarName)}:{client.Roster().Single().Present}",
        client.File(ClientFile.Receipts).Length > 0,
        string.Join(" ", client.Results().Select(row => $"{row.Seat}:{row.Rank}:{row.Status}"))));
    client.Dispose();
    try { race.Cars(); } catch (ObjectDisposedException) { Console.WriteLine("disposed"); }
  }
}
