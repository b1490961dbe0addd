// Usage: native-auc LABELS SCORES. A timer, as process.js describes, of ROC AUC in native code:
// split by class, sort each side with Highway's vectorised sort, and merge. It validates nothing,
// and its buffer is allocated before the clock starts.
#include <hwy/contrib/sort/vqsort.h>
#include <sys/resource.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>
#include <string>
#include <vector>

// Debian 12's Highway 1.0.3 sorts float32 seven times slower, which would flatter rocsweep.
#if HWY_MAJOR * 100 + HWY_MINOR < 104
#error "Install Highway 1.4 or later, such as conda-forge's libhwy, and set $HIGHWAY to its prefix."
#endif

template <class Value> std::vector<Value> readColumn(const char* path) {
  std::vector<Value> column(std::filesystem::file_size(path) / sizeof(Value));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(column.data()), column.size() * sizeof(Value));
  return column;
}

// Negatives go to the front and positives to the back. Gives the number of negatives.
template <class Score>
size_t splitByClass(const uint8_t* labels, const Score* scores, size_t rows, Score* split) {
  size_t positives = 0;
  for (size_t row = 0; row < rows; row++) {
    // Storing at both ends is quicker than a branch that cannot be predicted.
    split[row - positives] = split[rows - 1 - positives] = scores[row];
    positives += labels[row];
  }
  return rows - positives;
}

// Counts the pairs in which the positive is the higher, with or without the tied ones.
template <class Score, bool withTies> struct Merge {
  std::span<const Score> negatives, positives;
  size_t negative = 0, positive = 0;
  uint64_t pairs = 0;

  bool hasBoth() const { return negative < negatives.size() && positive < positives.size(); }

  void step() {
    const Score low = negatives[negative], high = positives[positive];
    const size_t isPassed = withTies ? low <= high : low < high;
    pairs += isPassed * (positives.size() - positive);
    negative += isPassed;
    positive += 1 - isPassed;
  }

  uint64_t finish() {
    while (hasBoth()) step();
    return pairs;
  }
};

template <class Score>
double rocAuc(const uint8_t* labels, const Score* scores, std::span<Score> split) {
  const size_t count = splitByClass(labels, scores, split.size(), split.data());
  const auto negatives = split.first(count), positives = split.subspan(count);
  const hwy::Sorter sorter;
  for (auto side : {negatives, positives}) sorter(side.data(), side.size(), hwy::SortAscending());

  // Each step waits on its own loads, so two merges side by side cost little more than one.
  Merge<Score, false> wins{negatives, positives};
  Merge<Score, true> winsAndTies{negatives, positives};
  while (wins.hasBoth() && winsAndTies.hasBoth()) {
    wins.step();
    winsAndTies.step();
  }
  return (wins.finish() + winsAndTies.finish()) / (2.0 * negatives.size() * positives.size());
}

long peakBytes() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return usage.ru_maxrss;
#else
  return usage.ru_maxrss * 1024;
#endif
}

template <class Score> int serve(const char* labelsPath, const char* scoresPath) {
  const auto labels = readColumn<uint8_t>(labelsPath);
  const auto scores = readColumn<Score>(scoresPath);
  std::vector<Score> split(scores.size());
  const auto call = [&] { return rocAuc<Score>(labels.data(), scores.data(), split); };

  const double answer = call();
  std::printf("{\"answer\": [%.17g], \"peakBytes\": %ld}\n", answer, peakBytes());
  std::fflush(stdout);
  for (std::string request; std::getline(std::cin, request);) {
    const auto start = std::chrono::steady_clock::now();
    // Using the result keeps the compiler from dropping the merge.
    if (call() != answer) return 1;
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::cout << time.count() << std::endl;
  }
  return 0;
}

int main(int, char** arguments) {
  const bool isFloat32 = std::string(arguments[2]).ends_with(".float32");
  return (isFloat32 ? serve<float> : serve<double>)(arguments[1], arguments[2]);
}
