// What the recording runtime must be told about the kernels.

struct Signature {
  const char *kernel;
  // For each parameter, `x` for a byte that counts and `.` for padding.
  const char *const *masks;
};

// Ends with a null kernel.
extern const struct Signature signatures[];
