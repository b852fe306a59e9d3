#pragma once

#include <vector>

#include "server/content/field.hpp"

// Each reads one kind of JSON value, and throws a `Refusal` if it cannot.
namespace pitwall {

/// An object that holds a pose and nothing else.
Pose read_pose(const Field& field);
/// The `position` and `rotation` among an object's other keys.
Pose read_pose_keys(const Field& field);
Material read_material(const Field& field);

std::vector<Vec3> read_points(const Field& list, std::size_t most);

/// A mesh that moves collides as a convex proxy for each sub-mesh, and a fixed one as its
/// triangles.
enum class Motion { fixed, moving };
using Geometry = decltype(Shape::geometry);
std::vector<Geometry> read_mesh(const Field& field, Motion motion, double scale);
/// Adds it to `art` at `pose`, and gives nothing, if it has colours and `art` is not null.
std::vector<Geometry> read_drawn_mesh(const Field& field, Motion motion, const Pose& pose,
                                      double scale, Art* art);
std::vector<Shape> read_shapes(const Field& list, Motion motion);
/// The `look` of a part or a body, if it has one: a list of shapes, or the path of a mesh.
void read_look(const Field& holder, Motion motion, std::vector<Shape>& bare,
               std::shared_ptr<const Art>& art);
std::string wrong_units_advice(double extent);

/// The `bodies`, the `joints` and the `zones` of a track or a scene.
std::vector<BodySpec> read_bodies(const Field& holder);
std::vector<JointSpec> read_joints(const Field& holder);
std::vector<ZoneSpec> read_zones(const Field& holder);

/// The six axes among a joint's other keys.
std::array<AxisSpec, 6> read_axes(const Field& joint);

/// A part's `electric`, `cells`, `drive`, `aero`, `joint`, `on` and `thrust_deg`.
void read_tuning(const Field& field, PartSpec& part);
/// The parts that a car's `choices` take from the catalogue.
std::vector<PartSpec> read_choices(const Field& field);
PartSpec read_part(const Field& field);
CarSpec read_car(const Field& field);
/// Refuses one that is outside the race limits.
CarSpec read_race_car(const Field& root);
TrackSpec read_track(const Field& field);
/// The file or the built-in that `field` names, or else `field` itself.
Field follow_reference(const Field& field, ContentKind kind, const ContentScope& scope);
SceneSpec read_scene(const Field& field, const ContentScope& scope);
Rules read_rules(const Field& root, const ContentScope& scope);
bool has_rule_keys(const Field& field);

/// What an object's keys show it to be, if they do.
std::optional<ContentKind> kind_by_keys(const Field& field);
/// Refuses an object that is plainly of another kind.
void expect_kind(const Field& field, ContentKind kind);

}  // namespace pitwall
