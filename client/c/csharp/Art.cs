// pitwall/c/art.h. These names keep clear of an engine's own Texture, Image and Color.
using System;
using System.Runtime.InteropServices;

namespace Pitwall {

public enum Wrap { Repeat, Clamp, Mirror }
public enum AlphaMode { Opaque, Mask, Blend }
public enum SurfaceImageFormat { Png, Jpeg }

public struct Colour { public float R, G, B, A; }
public struct SurfaceTexture { public int Image; public Wrap WrapU, WrapV; public uint Nearest; }
public struct Surface {
  public Colour Colour, Emissive; public float Metallic, Roughness; public AlphaMode AlphaMode;
  public float AlphaCutoff; public uint DoubleSided, Unlit;
  public SurfaceTexture ColourTexture, EmissiveTexture, NormalTexture, MetallicRoughnessTexture;
}
public struct SurfaceVertex { public Vector Position, Normal; public float U, V; public Colour Colour; }
public struct SurfaceImage { public SurfaceImageFormat Format; public uint Width, Height; }

public sealed partial class Race {
  /// If a piece has any, they are its whole look: draw them in place of its mesh.
  public Surface[] Surfaces(int piece) =>
      List<Surface>(null, (race, into, size, capacity) => Abi.pitwall_race_surfaces(race, piece, into, size, capacity));
  public SurfaceVertex[] SurfaceMesh(int piece, int surface) => List<SurfaceVertex>(null,
      (race, into, size, capacity) => Abi.pitwall_race_surface_mesh(race, piece, surface, into, size, capacity));
  public SurfaceImage[] Images() => List<SurfaceImage>(null, Abi.pitwall_race_images);
  /// A PNG or JPEG file. It may come from another player, and may fail to decode.
  public byte[] ImageFile(int image) =>
      List<byte>(null, (race, into, size, capacity) => Abi.pitwall_race_image_file(race, image, into, capacity));
}

static partial class Abi {
  [DllImport(Library)] internal static extern int pitwall_race_surfaces(
      IntPtr race, int piece, [Out] Surface[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_surface_mesh(
      IntPtr race, int piece, int surface, [Out] SurfaceVertex[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_images(
      IntPtr race, [Out] SurfaceImage[] into, int size, int capacity);
  [DllImport(Library)] internal static extern int pitwall_race_image_file(
      IntPtr race, int image, [Out] byte[] into, int capacity);
}

}
