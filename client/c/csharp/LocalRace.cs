// pitwall/c/local.h
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Pitwall {

public enum Driver { Player, Bot, Random, Novice, Amateur }
enum LocalOption { Track, Rules, Grid }

struct LocalSetup { public ulong Seed; public uint Laps, Rounds; }

/// A race with no server, which you step: for practice, ghosts and tools. Nobody vouches for it, so
/// take a ranked time only from a paced server. A call that throws has changed nothing.
public sealed class LocalRace : SafeHandle {
  /// The track, the cars by seat and the rules are baked. By default the rules are `battle`, each
  /// driver is a player, and the seed draws the grid, which lists the seats from the front slot back.
  public LocalRace(byte[] track, IReadOnlyList<byte[]> cars, IReadOnlyList<Driver> drivers = null,
                   byte[] rules = null, ulong seed = 1, uint laps = 1, uint rounds = 1,
                   IReadOnlyList<int> grid = null) : base(IntPtr.Zero, true) {
    if (track == null) throw new ArgumentNullException(nameof(track));
    if (cars == null || cars.Contains(null)) throw new ArgumentNullException(nameof(cars));
    if (drivers != null && drivers.Count != cars.Count) {
      throw new ArgumentException($"drivers: lists {drivers.Count}, but cars lists {cars.Count}");
    }
    if (grid != null && grid.Any(seat => seat < 0 || seat >= cars.Count)) {
      throw new ArgumentException($"grid: each seat must be from 0 to {cars.Count - 1}");
    }
    SetHandle(Abi.pitwall_local_new());
    try {
      Set(LocalOption.Track, track);
      Set(LocalOption.Rules, rules);
      Set(LocalOption.Grid, grid?.Select(seat => (byte)seat).ToArray());
      for (int seat = 0; seat < cars.Count; ++seat) {
        Require(Abi.pitwall_local_add_car(this, cars[seat], cars[seat].Length, drivers?[seat] ?? Driver.Player));
      }
      var setup = new LocalSetup { Seed = seed, Laps = laps, Rounds = rounds };
      Require(Abi.pitwall_local_start(this, ref setup, Abi.Size<LocalSetup>()));
    } catch {
      Dispose();
      throw;
    }
    Race = new Race(this, () => Abi.pitwall_local_race(this));
  }
  public override bool IsInvalid => handle == IntPtr.Zero;
  protected override bool ReleaseHandle() { Abi.pitwall_local_free(handle); return true; }

  public Race Race { get; }
  public bool Over => Race.State.Over != 0;

  /// Runs one frame, unless the race is over. It reads the seat, action and skill of each input.
  public void Step(params RaceInput[] inputs) =>
      Require(Abi.pitwall_local_step(this, inputs, Abi.Size<RaceInput>(), inputs?.Length ?? 0));

  /// Those of the last frame that ran, the bots' too. None after a restore.
  public RaceInput[] Inputs() => Abi.List<LocalRace, RaceInput>(this, Abi.pitwall_local_inputs);
  public RaceEvent[] Events() => Abi.List<LocalRace, RaceEvent>(this, Abi.pitwall_local_events);
  /// From the first rank down, as they stand.
  public Result[] Results() => Abi.List<LocalRace, Result>(this, Abi.pitwall_local_results);

  /// The race, its bots and its inputs so far.
  public byte[] Save() => File(Abi.pitwall_local_save);
  /// Takes a save of any race that has the same setup, on any platform.
  public void Restore(byte[] saved) {
    if (saved == null) throw new ArgumentNullException(nameof(saved));
    Require(Abi.pitwall_local_restore(this, saved, saved.Length));
  }
  /// The race so far as a replay's file, which is unsigned. Making it runs the race again.
  public byte[] Replay() => File(Abi.pitwall_local_replay);

  void Set(LocalOption option, byte[] bytes) {
    if (bytes != null) Require(Abi.pitwall_local_set(this, option, bytes, bytes.Length));
  }

  byte[] File(Func<LocalRace, byte[], int, int> copy) {
    var bytes = new byte[copy(this, null, 0)];
    if (bytes.Length == 0) throw new InvalidOperationException(Problem);
    copy(this, bytes, bytes.Length);
    return bytes;
  }

  string Problem => Abi.Text(Abi.pitwall_local_problem(this), this);

  void Require(int success) {
    if (success == 0) throw new ArgumentException(Problem);
  }
}

static partial class Abi {
  [DllImport(Library)] internal static extern IntPtr pitwall_local_new();
  [DllImport(Library)] internal static extern void pitwall_local_free(IntPtr local);
  [DllImport(Library)] internal static extern int pitwall_local_set(
      LocalRace local, LocalOption option, byte[] bytes, int size);
  [DllImport(Library)] internal static extern int pitwall_local_add_car(
      LocalRace local, byte[] baked, int size, Driver driver);
  [DllImport(Library)] internal static extern int pitwall_local_start(LocalRace local, ref LocalSetup setup, int size);
  [DllImport(Library)] internal static extern IntPtr pitwall_local_problem(LocalRace local);
  [DllImport(Library)] internal static extern IntPtr pitwall_local_race(LocalRace local);
  [DllImport(Library)] internal static extern int pitwall_local_step(
      LocalRace local, RaceInput[] inputs, int size, int count);
  [DllImport(Library)] internal static extern int pitwall_local_inputs(
      LocalRace local, [Out] RaceInput[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_local_events(
      LocalRace local, [Out] RaceEvent[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_local_results(
      LocalRace local, [Out] Result[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_local_save(LocalRace local, [Out] byte[] into, int capacity);
  [DllImport(Library)] internal static extern int pitwall_local_restore(LocalRace local, byte[] saved, int size);
  [DllImport(Library)] internal static extern int pitwall_local_replay(
      LocalRace local, [Out] byte[] into, int capacity);
}

}
