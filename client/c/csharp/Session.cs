// A client that owns its sockets and its clock.
using System;
using System.Diagnostics;
using System.Net.Security;
using System.Threading;

namespace Pitwall {

/// Drives a client over TCP or TLS, and over UDP too if it has `ClientFlags.Datagrams`. It connects
/// again after a drop, and follows a match that moves. Use it on one thread.
public sealed class Session : IDisposable {
  const double FirstRetryS = 0.05;
  /// Short, since the other players of a resumed match wait for this one.
  const double LongestRetryS = 0.25;
  /// A server that owes a word for this long has lost its socket, whatever the socket says.
  const double LongestSilenceS = 5;
  const double LongestGreetingS = 10;
  /// The first try is the only one, so it gets longer.
  const double LongestFirstGreetingS = 30;
  /// A longer gap between two updates is the host's sleep, which costs no patience.
  const double LongestGapS = 1;
  const double LongestFarewellS = 1;

  readonly double patienceS;
  readonly RemoteCertificateValidationCallback trust;
  readonly Stopwatch clock = Stopwatch.StartNew();
  readonly byte[] buffer = new byte[16384];
  Uri address;
  Link link;
  DatagramLink datagrams;
  bool heard;
  double nowS, retryS;
  /// Since the link was dialled or last brought something.
  double quietS;
  /// Since the drop. Null while a server has let it in.
  double? awayS;
  double? dialAtS;

  /// Begins to connect to `HOST:PORT` or `tls://HOST:PORT`, and from now on owns the client.
  /// `patienceS` is how long to go on trying after a drop. Without `trust`, a certificate must be
  /// one that the system accepts for that host.
  public Session(Client client, string address, double patienceS = 120,
                 RemoteCertificateValidationCallback trust = null) {
    if (!(patienceS >= 0)) throw new ArgumentOutOfRangeException(nameof(patienceS), "It must be 0 or more.");
    Client = client ?? throw new ArgumentNullException(nameof(client));
    this.address = Parse(address) ??
        throw new ArgumentException($"'{address}' is not HOST:PORT or tls://HOST:PORT.", nameof(address));
    this.patienceS = patienceS;
    this.trust = trust;
    Dial();
  }

  public Client Client { get; }
  public bool Done { get; private set; }
  /// Null unless it is done and the match has not ended. Then it is the server's reason, as in
  /// `update_required`, or else `connection` or `closed`.
  public string Failure { get; private set; }
  /// The same for people.
  public string Problem { get; private set; }

  /// Call it at least 60 times a second, after the player's presses. It gives false once it is done.
  /// It waits only if told to: a program with no frames of its own may wait for the server's next word.
  public bool Update(int waitMs = 0) {
    if (waitMs < 0) throw new ArgumentOutOfRangeException(nameof(waitMs), "It must be 0 or more.");
    if (Done) return false;
    Receive(waitMs);
    Client.Update(nowS);
    Send();
    Judge(Client.Status);
    return !Done;
  }

  /// Drops the connection and frees the client. The car drives on, unless `Client.Leave` came first.
  public void Dispose() {
    // One who leaves while it is reconnecting has yet to tell the server.
    double untilS = clock.Elapsed.TotalSeconds + LongestFarewellS;
    while (Client.Leaving && !Client.IsClosed && clock.Elapsed.TotalSeconds < untilS && Update(8)) continue;
    if (!Done && !Client.IsClosed) {
      Send();
      link?.Finish();
    }
    if (!Done) Stop("closed", "the connection was closed");
    Client.Dispose();
  }

  static Uri Parse(string text) {
    if (text == null || !Uri.TryCreate(text.Contains("://") ? text : "tcp://" + text, UriKind.Absolute, out Uri uri)) {
      return null;
    }
    bool bare = uri.UserInfo == "" && uri.PathAndQuery.Length <= 1 && uri.Fragment == "";
    return bare && uri.Port > 0 && (uri.Scheme == "tcp" || uri.Scheme == "tls") ? uri : null;
  }

  void Dial() {
    link = new Link(address, trust);
    quietS = 0;
    dialAtS = null;
  }

  void Receive(int waitMs) {
    byte[] bytes = null;
    if (link != null) link.Take(out bytes, waitMs);
    else if (waitMs > 0) Thread.Sleep(waitMs);

    double thenS = nowS;
    nowS = clock.Elapsed.TotalSeconds;
    double gapS = Math.Min(nowS - thenS, LongestGapS);
    quietS += gapS;
    awayS += gapS;

    for (; bytes != null; link.Take(out bytes, 0)) {
      heard = true;
      quietS = 0;
      Client.Receive(bytes, bytes.Length);
    }
    datagrams?.Receive(Client, buffer);
  }

  void Send() {
    if (link == null) return;
    for (int count; (count = Client.TakeOutput(buffer)) > 0;) link.Send(buffer, count);
    datagrams?.Send(Client, buffer);
  }

  void Judge(ClientStatus status) {
    bool greeting = status.Phase == Phase.Greeting;
    if (!greeting) {
      awayS = null;
      retryS = 0;
    }
    if (status.Phase == Phase.Ended) {
      // Only a player who left has something more to say.
      if (status.Aborted != 0) link?.Finish();
      Stop(null, null);
    } else if (status.Done != 0) {
      string refusal = Client.Text(ClientText.Refusal);
      Stop(refusal != "" ? refusal : "connection", Client.Text(ClientText.Problem));
    } else if (awayS > patienceS && link?.Peer == null) {
      Stop("connection", $"lost the connection to {address.Authority}");
    } else if (link == null) {
      if (nowS >= dialAtS) Dial();
    } else if (link.Ended) {
      Drop(link.Problem);
    } else if (greeting ? quietS > (heard ? LongestGreetingS : LongestFirstGreetingS)
                        : status.SilenceS > LongestSilenceS) {
      Drop("it does not answer");
    } else if (!greeting && status.DatagramsOffered != 0 && datagrams == null) {
      datagrams = new DatagramLink(link.Peer, Client.Text(ClientText.DatagramHost), status.DatagramPort);
    }
  }

  void Drop(string why) {
    HangUp();
    if (!heard) {
      Stop("connection", $"could not connect to {address.Authority}: {why}");
    } else if (Client.Reconnect()) {
      awayS = awayS ?? 0;
      address = Parse(Client.Text(ClientText.MovedUrl)) ?? address;
      dialAtS = nowS + retryS;
      retryS = Math.Min(Math.Max(2 * retryS, FirstRetryS), LongestRetryS);
    }
  }

  void HangUp() {
    link?.Dispose();
    datagrams?.Dispose();
    link = null;
    datagrams = null;
  }

  void Stop(string failure, string problem) {
    HangUp();
    Done = true;
    Failure = failure;
    Problem = problem;
  }
}

}
