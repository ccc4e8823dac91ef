// geons: shapes and tracked objects from depth images and points. Generated from the Rust source; do not edit.
//
// Lengths are metres. A matrix is 16 doubles, row by row, and acts on column vectors. A function that fails gives
// NULL, and geons_last_error() says why. Models and scans may be shared between threads; a tracker may not.

#ifndef GEONS_H
#define GEONS_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef enum GeonsKind {
  GEONS_KIND_PLANE,
  GEONS_KIND_SPHERE,
  GEONS_KIND_CYLINDER,
  GEONS_KIND_CONE,
  GEONS_KIND_TORUS,
} GeonsKind;

// What has been learnt of some categories.
typedef struct GeonsModel GeonsModel;

// A depth image or a cloud.
typedef struct GeonsScan GeonsScan;

// Follows a model's objects through one camera's frames.
typedef struct GeonsTracker GeonsTracker;

// A depth camera without distortion: x right, y down, z forward. Pixel (0, 0) is the centre of the top left pixel.
typedef struct GeonsCamera {
  uint32_t width;
  uint32_t height;
  double fx;
  double fy;
  double cx;
  double cy;
  // What a pixel holds at one metre. 0 means millimetres for integers, and metres for floats.
  double depth_units_per_metre;
} GeonsCamera;

// A primitive. What its kind does not have is 0.
typedef struct GeonsShape {
  enum GeonsKind kind;
  // How many lie on it.
  uint32_t points;
  // A point on a plane, a cone's apex, or the centre of the rest.
  double origin[3];
  // A plane's normal, or the axis.
  float axis[3];
  // A torus's is its tube's.
  float radius;
  float major_radius;
  // In radians.
  float half_angle;
  float height;
  // The sides of the box round its points, the longest first.
  float extent[3];
  // Their RMS distance from it.
  float rms;
} GeonsShape;

// Most points first. Read it, and change nothing.
typedef struct GeonsShapes {
  struct GeonsShape *items;
  size_t count;
} GeonsShapes;

// An object that keeps its id.
typedef struct GeonsObject {
  uint64_t id;
  // In UTF-8. It lasts as long as the tracker.
  const char *category;
  // Rigid, with its origin at `center` and +Y the object's up.
  double scene_from_object[16];
  // Of the box round the whole object.
  double center[3];
  // The same turn, as x, y, z, w.
  double rotation[4];
  // The sides of that box along the object's axes.
  float size[3];
  float probability;
  // 1 if it is in sight; 0 if it is lost, and this is its last known pose.
  uint32_t is_tracked;
} GeonsObject;

// By rising id.
typedef struct GeonsObjects {
  const struct GeonsObject *items;
  size_t count;
} GeonsObjects;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed, in UTF-8. The text lasts until its next one fails.
const char *geons_last_error(void);

// A scan of a 16-bit depth image, in which 0 is unknown.
//
// # Safety
// `depths` holds width × height values, row by row from the top, with no padding.
struct GeonsScan *geons_scan_from_depth_u16(const uint16_t *depths,
                                            const struct GeonsCamera *camera);

// The same from floats, of which any that is not positive and finite is unknown.
//
// # Safety
// `depths` holds width × height values, row by row from the top, with no padding.
struct GeonsScan *geons_scan_from_depth_f32(const float *depths, const struct GeonsCamera *camera);

// A scan of points. For tracking, they must be in the camera's frame.
//
// # Safety
// `points` holds `count` × `stride` floats: each point's x, y and z, and then any others. `stride` is at least 3.
struct GeonsScan *geons_scan_from_points(const float *points,
                                         size_t count,
                                         size_t stride);

// Frees a scan. Like the other three that free, it takes NULL too.
void geons_scan_free(struct GeonsScan *scan);

// The planes, spheres, cylinders, cones and tori in a scan.
struct GeonsShapes *geons_shapes_find(const struct GeonsScan *scan);

// Frees a list of shapes.
void geons_shapes_free(struct GeonsShapes *shapes);

// The model of ball, bottle, bowl, box, can and mug.
struct GeonsModel *geons_model_built_in(void);

// A model from the contents of a file that `geons train` wrote, which are copied.
//
// # Safety
// `bytes` holds `count` bytes.
struct GeonsModel *geons_model_from_bytes(const uint8_t *bytes, size_t count);

// Frees a model. Its trackers go on working.
void geons_model_free(struct GeonsModel *model);

// A tracker that has seen no frame.
struct GeonsTracker *geons_tracker_new(const struct GeonsModel *model);

// The objects in the next frame. The tracker owns them, and they last until its next call.
//
// # Safety
// `world_from_camera` is NULL, for results in the camera's frame, or holds a rigid matrix.
const struct GeonsObjects *geons_tracker_update(struct GeonsTracker *tracker,
                                                const struct GeonsScan *frame,
                                                const double *world_from_camera);

// Frees a tracker and its objects.
void geons_tracker_free(struct GeonsTracker *tracker);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GEONS_H */
