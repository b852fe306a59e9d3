// pitwall/c/replay.h
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Pitwall {

public enum Verdict { Pending, Holds, Mismatch, Incomplete, Unusable, Untrusted }
public enum Strangers { Mismatch, Untrusted, Accepted }
public enum ReplayText { Reason, AbortReason, SignerId, TrackSha256, CarSha256 }
public enum PauseCause { Crash, Suspend, Move }

public struct ReplayPause { public uint Frame; public PauseCause Cause; public uint DurationMs; }
public struct ReplayStatus {
  public ulong Hash; public Verdict Verdict; public uint Frames, VerifiedFrames; public int FailedFrame;
  public uint Signers, SignerChecked; public ulong Seed;
}

/// Verifies a replay a little at a time, and shows any frame that has been verified.
public sealed class Replay : SafeHandle {
  const int KeyBytes = 32;

  /// A file that cannot be read opens too, and gets its verdict. `keys` may have signed it; each text has
  /// one or more, as PEM or 64 hexadecimal digits. With none, a replay of a match is `Untrusted`.
  public Replay(byte[] file, IEnumerable<string> keys = null, Strangers strangers = Strangers.Mismatch)
      : base(IntPtr.Zero, true) {
    if (file == null) throw new ArgumentNullException(nameof(file));
    byte[] given = (keys ?? new string[0]).SelectMany(ReadKeys).ToArray();
    SetHandle(Abi.pitwall_replay_open_trusting(file, file.Length, given, given.Length / KeyBytes, strangers));
    if (Abi.pitwall_replay_race(this) != IntPtr.Zero) Race = new Race(this, () => Abi.pitwall_replay_race(this));
  }
  public override bool IsInvalid => handle == IntPtr.Zero;
  protected override bool ReleaseHandle() { Abi.pitwall_replay_free(handle); return true; }

  /// Null if the file describes no race that this library can run.
  public Race Race { get; }

  /// Goes on verifying for about this long, or by default until there is a verdict.
  public Verdict Verify(double budgetS = double.PositiveInfinity) {
    var clock = Stopwatch.StartNew();
    for (;;) {
      Verdict verdict = Abi.pitwall_replay_verify(this);
      if (verdict != Verdict.Pending || !(clock.Elapsed.TotalSeconds < budgetS)) return verdict;
    }
  }

  /// Moves `Race` to that frame, or to the last that is verified. Gives the frame shown.
  public uint Seek(uint frame) => Abi.pitwall_replay_seek(this, frame);

  public ReplayStatus Status {
    get { Abi.pitwall_replay_status(this, out ReplayStatus status, Abi.Size<ReplayStatus>()); return status; }
  }
  public string Text(ReplayText text, int index = 0) => Abi.Text(Abi.pitwall_replay_text(this, text, index), this);

  /// In order of frame. From `VerifiedFrames` on, they are only the file's claims.
  public RaceEvent[] Events() => Abi.List<Replay, RaceEvent>(this, Abi.pitwall_replay_events);
  public RaceInput[] Inputs() => Abi.List<Replay, RaceInput>(this, Abi.pitwall_replay_inputs);
  public ReplayPause[] Pauses() => Abi.List<Replay, ReplayPause>(this, Abi.pitwall_replay_pauses);
  public CarCollision[] Collisions() => Abi.List<Replay, CarCollision>(this, Abi.pitwall_replay_collisions);

  static IEnumerable<byte> ReadKeys(string text) {
    // A comment, a key in hexadecimal, or one in PEM, whose DER has a fixed beginning.
    const string pattern = @"#.*|\b([0-9a-fA-F]{2}){32}\b|MCowBQYDK2VwAyEA([A-Za-z0-9+/]{43}=)";
    var keys = new List<byte>();
    foreach (Match found in Regex.Matches(text ?? "", pattern)) {
      foreach (Capture pair in found.Groups[1].Captures) keys.Add(Convert.ToByte(pair.Value, 16));
      keys.AddRange(Convert.FromBase64String(found.Groups[2].Value));
    }
    if (keys.Count > 0) return keys;
    throw new ArgumentException("Give each Ed25519 public key as PEM or as 64 hexadecimal digits.", "keys");
  }
}

static partial class Abi {
  [DllImport(Library)] internal static extern IntPtr pitwall_replay_open_trusting(
      byte[] file, int size, byte[] keys, int keyCount, Strangers strangers);
  [DllImport(Library)] internal static extern void pitwall_replay_free(IntPtr replay);
  [DllImport(Library)] internal static extern Verdict pitwall_replay_verify(Replay replay);
  [DllImport(Library)] internal static extern uint pitwall_replay_seek(Replay replay, uint frame);
  [DllImport(Library)] internal static extern IntPtr pitwall_replay_race(Replay replay);
  [DllImport(Library)] internal static extern void pitwall_replay_status(
      Replay replay, out ReplayStatus status, int size);
  [DllImport(Library)] internal static extern IntPtr pitwall_replay_text(Replay replay, ReplayText text, int index);
  [DllImport(Library)] internal static extern int pitwall_replay_events(
      Replay replay, [Out] RaceEvent[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_replay_inputs(
      Replay replay, [Out] RaceInput[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_replay_pauses(
      Replay replay, [Out] ReplayPause[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_replay_collisions(
      Replay replay, [Out] CarCollision[] into, int size, int capacity);
}

}
