// The C ABI for C#: Unity, Godot, Mono and .NET. The headers in pitwall/c describe each call.
// This file compiles alone. Those beside it add to it.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Pitwall {

public enum Skill { Boost, Brake, Jump, Slam, SwerveLeft, SwerveRight, Stabilize, Weapon }
public enum InputAction { Press, Release, Quit }
public enum Status { Running, Finished, Disabled, Quit, Out }
public enum PieceKind {
  Road, Wall, Scenery, Obstacle, Dart, Chassis, Body, Tire, Motor, Battery, Roller, Chip, Weapon
}
public enum PieceMaterial {
  Custom, Rubber, Pe, Abs, Aluminium, Steel, Carbon, Asphalt, Concrete, Dirt, Grass, Snow, Ice
}
public enum MeshKind { Look, Colliders }
public enum RaceText { MatchId, TrackName, CarName, PlayerId, PieceName, RulesName, RulesSha256, TeamName }
public enum EventKind {
  Lap, Finish, Quit, Hit, Broke, Disabled, Fell, Upturned, WrongWay, Stuck, Out, OffCourse
}
public enum MarkKind { Checkpoint, Grid, Respawn }
public enum Certainty { Confirmed, Predicted, Foreseen, Withdrawn }
public enum Effect {
  Acted, NoSuchSkill, BatteryEmpty, PartBroken, RaceNotStarted, NotRacing, NotReady, InTheAir,
  AlreadyHeld, NotHeld
}
[Flags] public enum ClientFlags { Spectate = 1, NoPrediction = 2, Datagrams = 4 }
public enum ClientOption { MatchId, BakedCar, Content }
public enum Phase { Greeting, Lobby, Loading, Racing, Ended, Refused, Failed }
public enum ClientText { Refusal, Problem, RejoinTicket, DatagramHost, MovedHost, MovedPort, MovedUrl, MovedWebUrl }
public enum Connection { Connected, Reconnecting, Paused }
public enum Names {
  Skill, Action, Effect, Event, Status, Piece, Material, Certainty, Phase, Verdict, Driver, Connection
}
public enum ClientFile { Receipts, Content, DesyncClient, DesyncServer }

// C# lays a struct's fields out in order, as C does.
public struct Vector { public float X, Y, Z; }
public struct Rotation { public float X, Y, Z, W; }
public struct RaceState {
  public ulong Hash; public uint Frame; public int ClockFrames;
  public uint Round, Rounds, Laps, Closed, Over, Predicted;
}
public struct Car {
  public double TimeS; public Vector Position; public Rotation Rotation; public Vector Velocity;
  public uint OnCourse, Rank; public Status Status; public uint Laps; public float Progress;
  public uint Respawns, Points, Charge, FullCharge, Held, Ready; public float Damage;
  public uint TeamRank, TeamPoints; public double Heat; public uint Overheated, Slipstream;
}
public struct Piece {
  public PieceKind Kind; public PieceMaterial Material; public int Seat, Part; public uint HasLook;
}
public struct PieceState {
  public Vector Position; public Rotation Rotation; public uint Visible; public float Damage;
}
public struct Vertex { public Vector Position, Normal; }
public struct Section {
  public Vector Centre, Right, Up; public float Width, WallHeight, Distance;
  public PieceMaterial Surface, Wall; public int Branch; public uint Gap, OpenLeft, OpenRight;
}
public struct Mark {
  public MarkKind Kind; public Vector Position; public Rotation Rotation; public float Width;
  public uint Declared;
}
public struct Zone {
  public Vector Push; public float Magnet, TopSpeed; public Vector Wind; public float Drag;
  public Vector Conveyor; public float Grip; public uint Recharge; public float Repair; public uint Out;
}
public struct ZoneCut { public Vector Position; public Rotation Rotation; public float Width, Height; }
public struct Contact { public Vector Position, Normal; public float Force; public int SeatA, SeatB; }
public struct RaceEvent {
  public uint Frame; public int Seat; public EventKind Kind; public int By, Part;
  public float DamageJ; public Certainty Certainty;
}
public struct RaceInput {
  public uint Frame, AskedFrame; public int Seat; public InputAction Action; public Skill Skill;
  public Effect Effect;
}
public struct ClientStatus {
  public ulong EndHash; public Phase Phase; public uint Done, Aborted; public int Seat;
  public uint Frame, InputFrame; public float Blend, RoundTripS;
  public uint HashesChecked, Desyncs, Rollbacks, InputsApplied, InputsLate, InputsRefused;
  public uint DatagramsOffered, DatagramsWork, DatagramPort, ListenPort;
  public float SilenceS; public uint InputsWaiting; public Connection Connection; public float ResumesInS;
}
public struct Result {
  public double TimeS; public int Seat; public uint Rank; public Status Status; public uint Laps;
  public float Progress; public uint Respawns, Points; public float DamageDealtJ;
  public uint TeamRank, TeamPoints;
}
public struct RosterSeat { public uint Present, Bot; }
public struct CarCollision { public uint Frame, SeatA, SeatB; public float EnergyJ; }
public struct Wheel { public int Part; public float SpeedMps, LoadN; }
public struct Motor { public uint Electric; public float Rpm, CurrentA, Volts, ChargeLeft, TemperatureC; }
public struct ClassPart {
  public PieceKind Kind; public PieceMaterial Material;
  public float Mass, ToughnessJ, DriveImpulseNs, SurfaceTopSpeedMps; public uint Charge, Skills;
}

public static class LibraryInfo {
  public static uint AbiVersion => Abi.pitwall_abi_version();
  /// A value's name as Pitwall's JSON spells it.
  public static string Name(Names names, int value) => Abi.Text(Abi.pitwall_name(names, value), null);
}

/// One player or spectator of one match. The host owns the socket and the clock, or leaves both to a Session.
public sealed class Client : SafeHandle {
  readonly Race predicted, confirmed;

  public Client(string ticket = "", string car = "", ClientFlags flags = 0) : base(IntPtr.Zero, true) {
    SetHandle(Abi.pitwall_client_new(Abi.Utf8(ticket), Abi.Utf8(car), flags));
    if (IsInvalid) throw new ArgumentException("libpitwall lacks one of these flags", "flags");
    predicted = new Race(this, () => Abi.pitwall_client_race(this, Certainty.Predicted));
    confirmed = new Race(this, () => Abi.pitwall_client_race(this, Certainty.Confirmed));
  }
  public override bool IsInvalid => handle == IntPtr.Zero;
  protected override bool ReleaseHandle() { Abi.pitwall_client_free(handle); return true; }

  public bool Set(ClientOption option, byte[] bytes) => Abi.pitwall_client_set(this, option, bytes, bytes.Length) != 0;
  public void Receive(byte[] bytes, int count) => Abi.pitwall_client_receive(this, bytes, Abi.Within(bytes, count));
  public void ReceiveDatagram(byte[] bytes, int count) =>
      Abi.pitwall_client_receive_datagram(this, bytes, Abi.Within(bytes, count));
  public void Update(double nowS) => Abi.pitwall_client_update(this, nowS);
  public int TakeOutput(byte[] buffer) => Abi.pitwall_client_take_output(this, buffer, buffer.Length);
  public int TakeDatagram(byte[] buffer) => Abi.pitwall_client_take_datagram(this, buffer, buffer.Length);
  public bool Reconnect() => Abi.pitwall_client_reconnect(this) != 0;
  public void Press(Skill skill) => Abi.pitwall_client_press(this, skill);
  public void Release(Skill skill) => Abi.pitwall_client_release(this, skill);
  public void Leave() { Abi.pitwall_client_leave(this); Leaving = true; }
  internal bool Leaving { get; private set; }
  public bool Present(int seat) => Abi.pitwall_client_present(this, seat) != 0;
  public string Text(ClientText text) => Abi.Text(Abi.pitwall_client_text(this, text), this);

  /// Null until it is loaded.
  public Race Race(Certainty certainty = Certainty.Predicted) =>
      Abi.pitwall_client_race(this, certainty) == IntPtr.Zero ? null
      : certainty == Certainty.Predicted ? predicted : confirmed;

  public ClientStatus Status {
    get { ClientStatus status; Abi.pitwall_client_status(this, out status, Abi.Size<ClientStatus>()); return status; }
  }

  /// From the first rank down. Empty until the match has ended.
  public Result[] Results() => Abi.List<Client, Result>(this, Abi.pitwall_client_results);

  /// By seat: the lobby as it is, or as it was last seen.
  public RosterSeat[] Roster() => Abi.List<Client, RosterSeat>(this, Abi.pitwall_client_roster);
  public string RosterText(RaceText text, int seat = 0) =>
      Abi.Text(Abi.pitwall_client_roster_text(this, text, seat), this);

  public byte[] File(ClientFile file, int index = 0) {
    var bytes = new byte[Abi.pitwall_client_file(this, file, index, null, 0)];
    Abi.pitwall_client_file(this, file, index, bytes, bytes.Length);
    return bytes;
  }

  /// Each fills the front of the array, and gives how many it took.
  public int TakeEvents(RaceEvent[] into) => Abi.pitwall_client_take_events(this, into, Abi.Size<RaceEvent>(), into.Length);
  public int TakeInputs(RaceInput[] into) => Abi.pitwall_client_take_inputs(this, into, Abi.Size<RaceInput>(), into.Length);
  public int TakeCollisions(CarCollision[] into) =>
      Abi.pitwall_client_take_collisions(this, into, Abi.Size<CarCollision>(), into.Length);
}

/// A race to draw. A list fills `reuse` if that has the right length, and so makes no garbage.
public sealed partial class Race {
  readonly SafeHandle owner;
  readonly Func<IntPtr> lend;
  internal Race(SafeHandle owner, Func<IntPtr> lend) { this.owner = owner; this.lend = lend; }
  // Asked for each time, so that use after Dispose throws.
  IntPtr Handle => lend();

  public RaceState State {
    get { RaceState state; Abi.pitwall_race_state(Handle, out state, Abi.Size<RaceState>()); return Keep(state); }
  }
  public string Text(RaceText text, int index = 0) => Abi.Text(Abi.pitwall_race_text(Handle, text, index), owner);
  /// By its path in a rules file. Null for a rule that is unknown or not in force.
  public double? Rule(string path) {
    double value = Keep(Abi.pitwall_race_rule(Handle, Abi.Utf8(path)));
    return value < 0 ? (double?)null : value;
  }
  /// For each rank, from the first. None if the rules leave them to the default.
  public uint[] Points() => List<uint>(null, Abi.pitwall_race_points);
  public ClassPart[] ClassParts() => List<ClassPart>(null, Abi.pitwall_race_class_parts);
  public string ClassPartName(int part) => Abi.Text(Abi.pitwall_race_class_part_name(Handle, part), owner);
  public Piece[] Pieces() => List<Piece>(null, Abi.pitwall_race_pieces);
  public Section[] Route() => List<Section>(null, Abi.pitwall_race_route);
  public Section[] Branches() => List<Section>(null, Abi.pitwall_race_branches);
  public Mark[] Marks() => List<Mark>(null, Abi.pitwall_race_marks);
  public Zone[] Zones() => List<Zone>(null, Abi.pitwall_race_zones);
  public ZoneCut[] ZoneCuts(int zone) =>
      List<ZoneCut>(null, (race, into, size, capacity) => Abi.pitwall_race_zone_cuts(race, zone, into, size, capacity));
  public string ZoneName(int zone) => Abi.Text(Abi.pitwall_race_zone_name(Handle, zone), owner);
  public bool InZone(int seat, int zone) => Keep(Abi.pitwall_race_in_zone(Handle, seat, zone) != 0);
  public Vector Gravity {
    get { Vector gravity; Abi.pitwall_race_gravity(Handle, out gravity, Abi.Size<Vector>()); return Keep(gravity); }
  }
  public Vertex[] Mesh(int piece, MeshKind kind = MeshKind.Look) =>
      List<Vertex>(null, (race, into, size, capacity) => Abi.pitwall_race_mesh(race, piece, kind, into, size, capacity));
  public Car[] Cars(Car[] reuse = null) => List(reuse, listCars);
  public PieceState[] PieceStates(PieceState[] reuse = null) => List(reuse, listPieceStates);
  public Contact[] Contacts() => List<Contact>(null, Abi.pitwall_race_contacts);
  public Wheel[] Wheels(int seat, Wheel[] reuse = null) =>
      List(reuse, (race, into, size, capacity) => Abi.pitwall_race_wheels(race, seat, into, size, capacity));
  public Motor[] Motors(Motor[] reuse = null) => List(reuse, listMotors);

  delegate int Lister<T>(IntPtr race, T[] into, int size, int capacity);
  static readonly Lister<Car> listCars = Abi.pitwall_race_cars;
  static readonly Lister<PieceState> listPieceStates = Abi.pitwall_race_piece_states;
  static readonly Lister<Motor> listMotors = Abi.pitwall_race_motors;

  T[] List<T>(T[] items, Lister<T> list) {
    int count = list(Handle, items, Abi.Size<T>(), items == null ? 0 : items.Length);
    if (items == null || items.Length != count) list(Handle, items = new T[count], Abi.Size<T>(), count);
    return Keep(items);
  }

  T Keep<T>(T result) { GC.KeepAlive(owner); return result; }
}

static partial class Abi {
#if UNITY_IOS && !UNITY_EDITOR
  const string Library = "__Internal";
#else
  const string Library = "pitwall";
#endif

  internal static int Size<T>() => Marshal.SizeOf(typeof(T));
  internal static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

  internal static int Within(byte[] bytes, int count) {
    if (count < 0 || count > bytes.Length) throw new ArgumentOutOfRangeException("count");
    return count;
  }

  internal static T[] List<TOwner, T>(TOwner owner, Func<TOwner, T[], int, int, int> list) {
    var items = new T[list(owner, null, Size<T>(), 0)];
    list(owner, items, Size<T>(), items.Length);
    return items;
  }

  /// The text belongs to `owner`, which must not be collected while it is read.
  internal static string Text(IntPtr text, SafeHandle owner) {
    int length = 0;
    while (Marshal.ReadByte(text, length) != 0) ++length;
    var bytes = new byte[length];
    Marshal.Copy(text, bytes, 0, length);
    GC.KeepAlive(owner);
    return Encoding.UTF8.GetString(bytes);
  }

  [DllImport(Library)] internal static extern uint pitwall_abi_version();
  [DllImport(Library)] internal static extern IntPtr pitwall_name(Names names, int value);
  [DllImport(Library)] internal static extern IntPtr pitwall_client_new(byte[] ticket, byte[] car, ClientFlags flags);
  [DllImport(Library)] internal static extern int pitwall_client_set(
      Client client, ClientOption option, byte[] bytes, int size);
  [DllImport(Library)] internal static extern void pitwall_client_free(IntPtr client);
  [DllImport(Library)] internal static extern void pitwall_client_receive(Client client, byte[] bytes, int size);
  [DllImport(Library)] internal static extern void pitwall_client_receive_datagram(
      Client client, byte[] bytes, int size);
  [DllImport(Library)] internal static extern void pitwall_client_update(Client client, double nowS);
  [DllImport(Library)] internal static extern int pitwall_client_take_output(
      Client client, [Out] byte[] into, int capacity);
  [DllImport(Library)] internal static extern int pitwall_client_take_datagram(
      Client client, [Out] byte[] into, int capacity);
  [DllImport(Library)] internal static extern int pitwall_client_reconnect(Client client);
  [DllImport(Library)] internal static extern void pitwall_client_press(Client client, Skill skill);
  [DllImport(Library)] internal static extern void pitwall_client_release(Client client, Skill skill);
  [DllImport(Library)] internal static extern void pitwall_client_leave(Client client);
  [DllImport(Library)] internal static extern IntPtr pitwall_client_race(Client client, Certainty certainty);
  [DllImport(Library)] internal static extern void pitwall_client_status(
      Client client, out ClientStatus status, int size);
  [DllImport(Library)] internal static extern int pitwall_client_results(
      Client client, [Out] Result[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_client_roster(
      Client client, [Out] RosterSeat[] into, int size, int capacity);
  [DllImport(Library)] internal static extern IntPtr pitwall_client_roster_text(Client client, RaceText text, int seat);
  [DllImport(Library)] internal static extern double pitwall_race_rule(IntPtr race, byte[] path);
  [DllImport(Library)] internal static extern int pitwall_client_present(Client client, int seat);
  [DllImport(Library)] internal static extern IntPtr pitwall_client_text(Client client, ClientText text);
  [DllImport(Library)] internal static extern int pitwall_client_file(
      Client client, ClientFile file, int index, [Out] byte[] into, int capacity);
  [DllImport(Library)] internal static extern int pitwall_client_take_events(
      Client client, [Out] RaceEvent[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_client_take_inputs(
      Client client, [Out] RaceInput[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_client_take_collisions(
      Client client, [Out] CarCollision[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_points(
      IntPtr race, [Out] uint[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_class_parts(
      IntPtr race, [Out] ClassPart[] into, int size, int capacity);
  [DllImport(Library)] internal static extern IntPtr pitwall_race_class_part_name(IntPtr race, int part);
  [DllImport(Library)] internal static extern int pitwall_race_pieces(
      IntPtr race, [Out] Piece[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_mesh(
      IntPtr race, int piece, MeshKind kind, [Out] Vertex[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_route(
      IntPtr race, [Out] Section[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_branches(
      IntPtr race, [Out] Section[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_marks(
      IntPtr race, [Out] Mark[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_zones(
      IntPtr race, [Out] Zone[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_zone_cuts(
      IntPtr race, int zone, [Out] ZoneCut[] into, int size, int capacity);
  [DllImport(Library)] internal static extern IntPtr pitwall_race_zone_name(IntPtr race, int zone);
  [DllImport(Library)] internal static extern int pitwall_race_in_zone(IntPtr race, int seat, int zone);
  [DllImport(Library)] internal static extern void pitwall_race_gravity(IntPtr race, out Vector gravity, int size);
  [DllImport(Library)] internal static extern IntPtr pitwall_race_text(IntPtr race, RaceText text, int index);
  [DllImport(Library)] internal static extern void pitwall_race_state(IntPtr race, out RaceState state, int size);
  [DllImport(Library)] internal static extern int pitwall_race_cars(
      IntPtr race, [Out] Car[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_piece_states(
      IntPtr race, [Out] PieceState[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_contacts(
      IntPtr race, [Out] Contact[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_wheels(
      IntPtr race, int seat, [Out] Wheel[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_motors(
      IntPtr race, [Out] Motor[] into, int size, int capacity);
}

}
