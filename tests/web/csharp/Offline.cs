// Usage: Offline.exe JOB ARGUMENT...
// Uses the calls that need no server, and prints what they gave.
using System;
using System.IO;
using System.Linq;
using Pitwall;

static class Offline {
  static void Main(string[] args) {
    string[] rest = args.Skip(1).ToArray();
    if (args[0] == "verify") Verify(rest);
    else if (args[0] == "addresses") Addresses(rest);
    else if (args[0] == "art") Art(rest.Select(File.ReadAllBytes).ToArray());
    else Local(rest.Select(File.ReadAllBytes).ToArray());
  }

  static void Say(params object[] values) => Console.WriteLine(string.Join(" ", values));

  static void SayRefusal(Action call) {
    try {
      call();
      Say("accepted");
    } catch (Exception error) when (error is ArgumentException || error is ObjectDisposedException) {
      Say(error.GetType().Name, error.Message.Split('\n')[0]);
    }
  }

  static string Finish(LocalRace local) {
    while (!local.Over) local.Step();
    return local.Race.State.Hash.ToString("x16");
  }

  static void Local(byte[][] baked) {
    byte[] track = baked[0], rules = baked[1];
    byte[][] cars = baked.Skip(3).ToArray();
    var bots = new LocalRace(track, new[] { baked[2], baked[2] }, new[] { Driver.Random, Driver.Bot }, rules,
                             ulong.MaxValue, rounds: 2, grid: new[] { 1, 0 });
    Say(Finish(bots), string.Join(",", bots.Results().Select(row => row.Seat)));
    ClassPart part = bots.Race.ClassParts().Single();
    Say(string.Join(",", bots.Race.Points()), bots.Race.ClassPartName(0), part.Kind, part.Material, part.Skills,
        bots.Race.Wheels(1).Length, bots.Race.Motors()[1].Electric);

    var local = new LocalRace(track, cars);
    while (local.Race.State.ClockFrames < 2) local.Step();
    byte[] saved = local.Save();
    var boost = new RaceInput { Seat = 1, Action = InputAction.Press, Skill = Skill.Boost };
    local.Step(boost);
    Say(local.Inputs().Single().Seat, LibraryInfo.Name(Names.Effect, (int)local.Inputs().Single().Effect));
    string boosted = Finish(local);
    Say(local.Events().Last().Kind);
    using (var replay = new Replay(local.Replay())) {
      Say(replay.Verify(0), replay.Verify(), replay.Status.Hash.ToString("x16") == boosted,
          replay.Inputs().Single().Skill, replay.Events().Count(each => each.Kind == EventKind.Finish));
    }
    local.Restore(saved);
    Say(Finish(local));

    SayRefusal(() => new LocalRace(cars[0], cars));
    SayRefusal(() => new LocalRace(track, cars, grid: new[] { 256, 1 }));
    SayRefusal(() => local.Restore(bots.Save()));
    local.Dispose();
    SayRefusal(() => local.Race.Cars());
  }

  static void Verify(string[] args) {
    SayRefusal(() => {
      using (var replay = new Replay(File.ReadAllBytes(args[0]), args.Skip(1))) {
        Say(replay.Verify(), replay.Status.Hash.ToString("x16"), replay.Text(ReplayText.SignerId));
        if (replay.Race == null) return;
        Say(replay.Seek(333), replay.Race.State.Hash.ToString("x16"), replay.Race.Cars().Length);
      }
    });
  }

  static void Addresses(string[] addresses) {
    foreach (string address in addresses) SayRefusal(() => new Session(new Client(), address).Dispose());
  }

  static void Art(byte[][] baked) {
    using (var local = new LocalRace(baked[0], new[] { baked[1] })) {
      Race race = local.Race;
      int piece = Enumerable.Range(0, race.Pieces().Length).First(each => race.Surfaces(each).Length > 0);
      Surface surface = race.Surfaces(piece)[0];
      SurfaceImage image = race.Images()[surface.ColourTexture.Image];
      SurfaceVertex[] corners = race.SurfaceMesh(piece, 0);
      Say(surface.Colour.G, surface.ColourTexture.WrapU, surface.NormalTexture.Image, image.Format, image.Width,
          corners.Length, corners.Max(corner => corner.U));
      Say(Convert.ToBase64String(race.ImageFile(surface.ColourTexture.Image)));
    }
  }
}
