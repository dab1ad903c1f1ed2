/* All that a poolcheck plug-in needs: C99 or C++, and nothing to link. See docs/plugin.md.
 *
 *   static poolcheck_status pool(const poolcheck_plan* plan, const poolcheck_call* call) { ... }
 *
 *   POOLCHECK_PLUGIN(plugin) {
 *     plugin->version = "1.0";
 *     plugin->run_plan = pool;
 *   }
 *
 * poolcheck allocates every structure. A later ABI version only appends members and constants, and
 * gives an older plug-in no case that needs them. Pointers that a function receives are valid until
 * it returns. */
#ifndef POOLCHECK_PLUGIN_H
#define POOLCHECK_PLUGIN_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, bugprone-macro-parentheses): this is C */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define POOLCHECK_ABI_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif

/* f16 and bf16 are 16-bit patterns. */
typedef int32_t poolcheck_dtype;
enum {
  POOLCHECK_F64 = 0,
  POOLCHECK_F32 = 1,
  POOLCHECK_F16 = 2,
  POOLCHECK_BF16 = 3,
  POOLCHECK_I8 = 4,
  POOLCHECK_U8 = 5,
  POOLCHECK_I32 = 6,
  POOLCHECK_I64 = 7
};

/* Of the input, the output and the indices, which are all dense. */
typedef int32_t poolcheck_layout;
enum {
  POOLCHECK_PLANAR = 0,       /* N, C, spatial axes */
  POOLCHECK_CHANNELS_LAST = 1 /* N, spatial axes, C */
};

/* ---- One call of a kernel ---- */

typedef int32_t poolcheck_status;
enum {
  POOLCHECK_OK = 0,         /* Every element of the outputs is written. */
  POOLCHECK_INVALID = 1,    /* The case breaks a rule of its opset. */
  POOLCHECK_UNSUPPORTED = 2 /* This code path does not cover the case. */
};

typedef struct poolcheck_call poolcheck_call;
struct poolcheck_call {
  size_t struct_size;
  void* context; /* As given when the code path was added, or NULL. */
  const void* input;
  void* output;  /* With a plan. With a case, see poolcheck_output. */
  void* indices; /* With a plan that asks for them, or NULL. */

  /* For the functions below. */
  void* host;
  void* (*make_output)(const poolcheck_call*, poolcheck_dtype, size_t, const int64_t*);
  void* (*make_indices)(const poolcheck_call*, poolcheck_dtype, size_t, const int64_t*);
  void (*give_reason)(const poolcheck_call*, const char*);
};

/* To refuse: `return poolcheck_invalid(call, "strides must be positive");`. The text is copied. */
static inline poolcheck_status poolcheck_invalid(const poolcheck_call* call, const char* why) {
  call->give_reason(call, why);
  return POOLCHECK_INVALID;
}

static inline poolcheck_status poolcheck_unsupported(const poolcheck_call* call, const char* why) {
  call->give_reason(call, why);
  return POOLCHECK_UNSUPPORTED;
}

/* ---- The plan: what a valid case means, whatever its opset ---- */

/* The windows along one spatial axis. Plans hold arrays of these, so it never grows.
 *
 * Tap j of window o sits at o * stride - pad_begin + j * dilation, for j < kernel. A tap is real
 * inside [0, input), padding elsewhere below input + pad_end, and overhang from there on. Only real
 * taps hold values, and a window may have none. */
typedef struct poolcheck_axis {
  int64_t input;  /* May be 0. */
  int64_t output; /* May be 0. */
  int64_t kernel;
  int64_t stride;
  int64_t dilation;
  int64_t pad_begin; /* Negative where the first window starts inside the input. */
  int64_t pad_end;
  /* If not 0, window o instead covers floor(o * input / output) up to, but without,
   * ceil((o + 1) * input / output). Its taps are all real, whatever `kernel` says. */
  int64_t adaptive;
} poolcheck_axis;

typedef int32_t poolcheck_reduction;
enum {
  POOLCHECK_MAXIMUM = 0, /* Of the real taps. With none: -inf, or the lowest integer. */
  POOLCHECK_AVERAGE = 1, /* sum(x) / divisor. Over a divisor of 0: NaN, or 0 for integers. */
  POOLCHECK_LP = 2       /* pow(sum(pow(x, p)), 1 / p) / divisor */
};

typedef int32_t poolcheck_divisor;
enum {
  POOLCHECK_REAL_TAPS = 0,
  POOLCHECK_PADDED_TAPS = 1, /* Real taps and padding, but not overhang. */
  POOLCHECK_ALL_TAPS = 2,    /* Overhang too. */
  POOLCHECK_FIXED = 3        /* fixed_divisor. The only kind that POOLCHECK_LP uses. */
};

typedef int32_t poolcheck_rounding;
enum { POOLCHECK_TOWARD_ZERO = 0, POOLCHECK_HALF_TO_EVEN = 1 };

typedef struct poolcheck_plan {
  size_t struct_size;
  poolcheck_dtype dtype; /* Of the input and the output. */
  poolcheck_layout layout;
  int64_t batch;    /* May be 0. It is 1 where the case has no batch axis. */
  int64_t channels; /* May be 0. */
  size_t spatial_rank;
  const poolcheck_axis* axes; /* Outermost first. */

  poolcheck_reduction reduction;
  poolcheck_divisor divisor;
  int64_t fixed_divisor;
  int32_t divisor_at_least_one;        /* If not 0, a count of no taps is raised to 1. */
  poolcheck_rounding integer_rounding; /* Of the exact quotient of an integer average. */
  double p;
  int32_t absolute; /* If not 0, the powers are of |x| instead of x. */

  /* Where indices are asked for, that of the element at batch n, channel c and position x is
   * n * index_batch_step + c * index_channel_step + sum(x[i] * index_axis_steps[i]). */
  poolcheck_dtype index_dtype; /* POOLCHECK_I32 or POOLCHECK_I64. */
  int64_t index_batch_step;
  int64_t index_channel_step;
  const int64_t* index_axis_steps; /* NULL where they are not. */
} poolcheck_plan;

typedef poolcheck_status (*poolcheck_plan_function)(const poolcheck_plan*, const poolcheck_call*);

/* ---- The case: attributes in an opset's own spelling, which may be invalid ---- */

/* Each array has `count` items, and is NULL unless all of them can be read as its type. */
typedef struct poolcheck_attribute {
  size_t struct_size;
  const char* name;
  size_t count;
  const int64_t* ints; /* true and false are 1 and 0. */
  const double* reals; /* Integers too, and "inf", "-inf" and "nan". */
  const char* const* strings;
  int32_t is_list;
  /* As `ints`, with POOLCHECK_NULL_ITEM for a null. There only if struct_size has room for it. */
  const int64_t* ints_or_nulls;
} poolcheck_attribute;

#define POOLCHECK_NULL_ITEM INT64_MIN

typedef struct poolcheck_case {
  size_t struct_size;
  const char* opset;     /* "onnx" */
  const char* op;        /* "MaxPool" */
  int32_t opset_version; /* 22, or 0 in a family without versions. */
  int32_t wants_indices;
  poolcheck_dtype dtype;
  poolcheck_layout layout;
  size_t rank;
  const int64_t* shape; /* Of the input, in the order of `layout`. */
  size_t attribute_count;
  const poolcheck_attribute* const* attributes; /* Without those that are left out, or null. */
} poolcheck_case;

typedef poolcheck_status (*poolcheck_case_function)(const poolcheck_case*, const poolcheck_call*);

/* State the shape of the output, in the order of the case's layout, and get its buffer. Once for
 * each call. NULL if a size is negative or the whole is too large. */
static inline void* poolcheck_output(const poolcheck_call* call, poolcheck_dtype dtype, size_t rank,
                                     const int64_t* shape) {
  return call->make_output(call, dtype, rank, shape);
}

static inline void* poolcheck_indices(const poolcheck_call* call, poolcheck_dtype dtype,
                                      size_t rank, const int64_t* shape) {
  return call->make_indices(call, dtype, rank, shape);
}

/* NULL if the case has none of that name. */
static inline const poolcheck_attribute* poolcheck_find(const poolcheck_case* question,
                                                        const char* name) {
  for (size_t i = 0; i < question->attribute_count; ++i) {
    if (strcmp(question->attributes[i]->name, name) == 0) return question->attributes[i];
  }
  return NULL;
}

/* The look-ups store a value only when they return POOLCHECK_FOUND, so set the default first. */
typedef int32_t poolcheck_lookup;
enum { POOLCHECK_WRONG_TYPE = -1, POOLCHECK_ABSENT = 0, POOLCHECK_FOUND = 1 };

static inline poolcheck_lookup poolcheck_get_int(const poolcheck_case* question, const char* name,
                                                 int64_t* value) {
  const poolcheck_attribute* found = poolcheck_find(question, name);
  if (!found) return POOLCHECK_ABSENT;
  if (found->is_list || !found->ints) return POOLCHECK_WRONG_TYPE;
  *value = found->ints[0];
  return POOLCHECK_FOUND;
}

static inline poolcheck_lookup poolcheck_get_real(const poolcheck_case* question, const char* name,
                                                  double* value) {
  const poolcheck_attribute* found = poolcheck_find(question, name);
  if (!found) return POOLCHECK_ABSENT;
  if (found->is_list || !found->reals) return POOLCHECK_WRONG_TYPE;
  *value = found->reals[0];
  return POOLCHECK_FOUND;
}

static inline poolcheck_lookup poolcheck_get_string(const poolcheck_case* question,
                                                    const char* name, const char** value) {
  const poolcheck_attribute* found = poolcheck_find(question, name);
  if (!found) return POOLCHECK_ABSENT;
  if (found->is_list || !found->strings) return POOLCHECK_WRONG_TYPE;
  *value = found->strings[0];
  return POOLCHECK_FOUND;
}

/* A list of exactly `count` integers. poolcheck_find gives one of any length. */
static inline poolcheck_lookup poolcheck_get_ints(const poolcheck_case* question, const char* name,
                                                  size_t count, int64_t* values) {
  const poolcheck_attribute* found = poolcheck_find(question, name);
  if (!found) return POOLCHECK_ABSENT;
  if (!found->is_list || !found->ints || found->count != count) return POOLCHECK_WRONG_TYPE;
  for (size_t i = 0; i < count; ++i) values[i] = found->ints[i];
  return POOLCHECK_FOUND;
}

/* The same where items may be null, as in torch's output_size. A null leaves its value as it was.
 */
static inline poolcheck_lookup poolcheck_get_ints_or_nulls(const poolcheck_case* question,
                                                           const char* name, size_t count,
                                                           int64_t* values) {
  const poolcheck_attribute* found = poolcheck_find(question, name);
  if (!found || found->ints || found->struct_size <= offsetof(poolcheck_attribute, ints_or_nulls))
    return poolcheck_get_ints(question, name, count, values);
  if (!found->ints_or_nulls || found->count != count) return POOLCHECK_WRONG_TYPE;
  for (size_t i = 0; i < count; ++i) {
    if (found->ints_or_nulls[i] != POOLCHECK_NULL_ITEM) values[i] = found->ints_or_nulls[i];
  }
  return POOLCHECK_FOUND;
}

/* ---- The plug-in ---- */

/* Comes zeroed, to be filled in. Its texts are read just after POOLCHECK_PLUGIN's body returns. */
typedef struct poolcheck_plugin poolcheck_plugin;
struct poolcheck_plugin {
  size_t struct_size;
  const char* version;      /* Of the code under test. */
  const char* capabilities; /* JSON, as in docs/targets.md. */
  const char* error;        /* If set, the run ends with this text. */

  /* Set one of these, or add named code paths, or both. */
  poolcheck_plan_function run_plan;
  poolcheck_case_function run_case;

  size_t alignment;         /* Of every buffer, in bytes. By default, that of an element. */
  size_t readable_past_end; /* Bytes after every buffer that may be read, but not used. */

  /* For the functions below. */
  void* host;
  void (*add_plan_path)(poolcheck_plugin*, const char*, poolcheck_plan_function, void*);
  void (*add_case_path)(poolcheck_plugin*, const char*, poolcheck_case_function, void*);
};

/* Every case runs on every code path. The name is copied, and `context` comes with each call. */
static inline void poolcheck_add_plan_path(poolcheck_plugin* plugin, const char* name,
                                           poolcheck_plan_function run, void* context) {
  plugin->add_plan_path(plugin, name, run, context);
}

static inline void poolcheck_add_case_path(poolcheck_plugin* plugin, const char* name,
                                           poolcheck_case_function run, void* context) {
  plugin->add_case_path(plugin, name, run, context);
}

/* The one symbol of a plug-in. It returns the ABI version that the plug-in was built for, and fills
 * in `blank` unless that is above `host_abi_version`. */
#ifdef __GNUC__
__attribute__((visibility("default")))
#endif
uint32_t poolcheck_plugin_entry(uint32_t host_abi_version, poolcheck_plugin* blank);

#ifdef __cplusplus
}
#endif

/* Defines that symbol. A body follows, which fills in `plugin` and must start no thread. */
#define POOLCHECK_PLUGIN(plugin)                                                        \
  static void poolcheck_describe_plugin(poolcheck_plugin*);                             \
  uint32_t poolcheck_plugin_entry(uint32_t host_abi_version, poolcheck_plugin* blank) { \
    if (host_abi_version >= POOLCHECK_ABI_VERSION) poolcheck_describe_plugin(blank);    \
    return POOLCHECK_ABI_VERSION;                                                       \
  }                                                                                     \
  static void poolcheck_describe_plugin(poolcheck_plugin* plugin)

/* NOLINTEND(modernize-*, readability-identifier-naming, bugprone-macro-parentheses) */
#endif
