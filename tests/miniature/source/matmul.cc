// The wrong operator is for a fix-up to correct.
extern "C" void matmul(const int* left, const int* right, int* out, int rows, int inner, int columns) {
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      for (int k = 0; k < inner; ++k) out[row * columns + column] -= left[row * inner + k] * right[k * columns + column];
}
