// The sockets under a Session.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;

namespace Pitwall {

/// One try at a server, over TCP or TLS. It has a thread for each direction, so that neither a
/// look-up nor a full socket can hold up the game.
sealed class Link : IDisposable {
  const int ChunkBytes = 16384;
  /// Past this, a game that has stopped updating holds the server back and takes no more memory.
  const int MostChunks = 1024;
  const int HeadStartMs = 250;
  const int FarewellMs = 1000;

  readonly BlockingCollection<byte[]> incoming = new BlockingCollection<byte[]>(MostChunks);
  readonly BlockingCollection<byte[]> outgoing = new BlockingCollection<byte[]>();
  readonly CancellationTokenSource closing = new CancellationTokenSource();
  readonly Thread reader;
  volatile IPEndPoint peer;
  volatile string problem = "the server closed the connection";

  internal Link(Uri address, RemoteCertificateValidationCallback trust) {
    reader = Start(() => Read(address, trust));
  }

  /// Null until it has connected.
  internal IPEndPoint Peer => peer;
  /// It has ended, and all that it brought has been taken.
  internal bool Ended => incoming.IsCompleted;
  internal string Problem => problem;

  internal bool Take(out byte[] bytes, int waitMs) => incoming.TryTake(out bytes, waitMs);
  internal void Send(byte[] buffer, int count) => outgoing.Add(Front(buffer, count));

  /// Gives the last bytes a moment to arrive, since they may give up the seat.
  internal void Finish() {
    outgoing.CompleteAdding();
    if (peer != null) reader.Join(FarewellMs);
  }

  public void Dispose() {
    outgoing.CompleteAdding();
    closing.Cancel();
  }

  void Read(Uri address, RemoteCertificateValidationCallback trust) {
    try {
      using (Socket socket = Dial(address))
      using (closing.Token.Register(socket.Close))
      using (Stream stream = Open(socket, address, trust)) {
        peer = (IPEndPoint)socket.RemoteEndPoint;
        Start(() => Write(socket, stream));
        var buffer = new byte[ChunkBytes];
        for (int count; (count = stream.Read(buffer, 0, buffer.Length)) > 0;) {
          incoming.Add(Front(buffer, count), closing.Token);
        }
      }
    } catch (Exception error) {
      // Whatever left this thread would end the game.
      problem = error.GetBaseException().Message;
    } finally {
      incoming.CompleteAdding();
    }
  }

  void Write(Socket socket, Stream stream) {
    try {
      foreach (byte[] bytes in outgoing.GetConsumingEnumerable()) stream.Write(bytes, 0, bytes.Length);
      socket.Shutdown(SocketShutdown.Send);
    } catch (Exception) {
      // The reader meets the same fault, after whatever the server said last.
    }
  }

  /// Tries each of the host's addresses, and begins on the next while one is slow.
  Socket Dial(Uri address) {
    var hosts = new Queue<IPAddress>(Dns.GetHostAddresses(address.DnsSafeHost));
    var tries = new List<Task<Socket>>();
    Exception failure = new SocketException((int)SocketError.HostNotFound);
    using (var settled = new CancellationTokenSource()) {
      try {
        while (hosts.Count + tries.Count > 0) {
          if (hosts.Count > 0) tries.Add(Connect(hosts.Dequeue(), address.Port, settled.Token));
          int first = Task.WaitAny(tries.ToArray(), hosts.Count > 0 ? HeadStartMs : -1, closing.Token);
          if (first < 0) continue;
          Task<Socket> done = tries[first];
          tries.RemoveAt(first);
          if (done.Exception == null) return done.Result;
          failure = done.Exception;
        }
        throw failure;
      } finally {
        settled.Cancel();
        foreach (Task<Socket> other in tries) {
          other.ContinueWith(late => { if (late.Exception == null) late.Result.Close(); });
        }
      }
    }
  }

  static async Task<Socket> Connect(IPAddress host, int port, CancellationToken cancelled) {
    var socket = new Socket(host.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
    try {
      using (cancelled.Register(socket.Close)) await socket.ConnectAsync(host, port).ConfigureAwait(false);
      return socket;
    } catch {
      socket.Close();
      throw;
    }
  }

  static Stream Open(Socket socket, Uri address, RemoteCertificateValidationCallback trust) {
    var plain = new NetworkStream(socket);
    if (address.Scheme != "tls") return plain;
    var secure = new SslStream(plain, false, trust);
    secure.AuthenticateAsClient(address.DnsSafeHost);
    return secure;
  }

  static Thread Start(ThreadStart work) {
    var thread = new Thread(work) { IsBackground = true, Name = "Pitwall" };
    thread.Start();
    return thread;
  }

  static byte[] Front(byte[] buffer, int count) {
    var bytes = new byte[count];
    Buffer.BlockCopy(buffer, 0, bytes, 0, count);
    return bytes;
  }
}

/// The UDP socket beside a link. It reports no fault, since the client then keeps to the stream.
sealed class DatagramLink : IDisposable {
  const int MostEachUpdate = 256;

  readonly int port;
  Task<IPAddress[]> hosts;
  Socket socket;

  internal DatagramLink(IPEndPoint peer, string offeredHost, uint offeredPort) {
    port = offeredPort != 0 ? (int)offeredPort : peer.Port;
    hosts = offeredHost == "" ? Task.FromResult(new[] { peer.Address })
                              : Task.Run(() => Dns.GetHostAddresses(offeredHost));
  }

  internal void Receive(Client client, byte[] buffer) {
    if (hosts != null && hosts.IsCompleted) Open();
    for (int taken = 0; socket != null && taken < MostEachUpdate && socket.Poll(0, SelectMode.SelectRead); ++taken) {
      int count = socket.Receive(buffer, 0, buffer.Length, SocketFlags.None, out SocketError error);
      if (error == SocketError.Success) client.ReceiveDatagram(buffer, count);
    }
  }

  internal void Send(Client client, byte[] buffer) {
    int count = client.TakeDatagram(buffer);
    if (count > 0) socket?.Send(buffer, 0, count, SocketFlags.None, out SocketError _);
  }

  public void Dispose() => socket?.Close();

  void Open() {
    IPAddress[] found = hosts.Exception == null ? hosts.Result : new IPAddress[0];
    hosts = null;
    foreach (IPAddress host in found) {
      try {
        socket = new Socket(host.AddressFamily, SocketType.Dgram, ProtocolType.Udp) { Blocking = false };
        socket.Connect(host, port);
        return;
      } catch (SocketException) {
        socket?.Close();
        socket = null;
      }
    }
  }
}

}
