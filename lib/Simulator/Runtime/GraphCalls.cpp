// Graphs, as lists of the calls that one stream captured.

#include "Calls.h"

#include "Report.h"

#include <algorithm>
#include <atomic>

using namespace klsim;

struct klsim::Graph {
  struct Node {
    std::string_view kind;
    const Site *site;
    Replay replay;
    Dims cluster;
  };

  std::vector<Node> nodes;
};

namespace {
struct Captures {
  std::mutex mutex;
  std::map<StreamHandle *, Graph> open;
  /// Spares other programs the lock.
  std::atomic<bool> hasBegun = false;

  static Captures &get() {
    static auto *captures = new Captures;
    return *captures;
  }
};
} // namespace

bool klsim::isCapturing(StreamHandle *stream) {
  Captures &captures = Captures::get();
  if (!captures.hasBegun)
    return false;
  std::scoped_lock lock(captures.mutex);
  return captures.open.contains(stream);
}

bool klsim::isAnyCapturing() {
  std::scoped_lock lock(Captures::get().mutex);
  return !Captures::get().open.empty();
}

Status klsim::capture(StreamHandle *stream, std::string_view kind,
                      Replay replay, const Dims &cluster) {
  std::scoped_lock lock(Captures::get().mutex);
  Captures::get().open[stream].nodes.push_back(
      {kind, HostThread::get().site, std::move(replay), cluster});
  return Status::Success;
}

Status klsim::getCaptureStatus(StreamHandle *stream, int *status) {
  *status = isCapturing(stream) ? 1 : 0;
  return Status::Success;
}

Status klsim::beginCapture(StreamHandle *handle, int) {
  return onStream(handle, [&](Stream &stream) {
    Captures &captures = Captures::get();
    std::scoped_lock lock(captures.mutex);
    captures.hasBegun = true;
    return stream.number != 0 && captures.open.try_emplace(handle).second
               ? Status::Success
               : Status::InvalidValue;
  });
}

Status klsim::endCapture(StreamHandle *stream, Graph **graph) {
  std::scoped_lock lock(Captures::get().mutex);
  auto captured = Captures::get().open.extract(stream);
  if (!captured)
    return Status::InvalidValue;
  *graph = new Graph(std::move(captured.mapped()));
  return Status::Success;
}

Status klsim::instantiateGraph(Graph **executable, const Graph *graph,
                               uint64_t) {
  *executable = new Graph(*graph);
  return Status::Success;
}

Status klsim::updateGraph(Graph *executable, const Graph *graph) {
  if (!std::ranges::equal(executable->nodes, graph->nodes, {},
                          &Graph::Node::kind, &Graph::Node::kind))
    return Status::GraphUpdateFailure;
  for (size_t place = 0; place < graph->nodes.size(); ++place)
    if (graph->nodes[place].cluster != executable->nodes[place].cluster)
      report(graph->nodes[place].site, "a graph's update changes a cluster",
             {"a GPU would go on using the old one"});
  *executable = *graph;
  return Status::Success;
}

Status klsim::launchGraph(const Graph *executable, StreamHandle *stream) {
  for (const Graph::Node &node : executable->nodes) {
    HostThread::get().site = node.site;
    if (Status status = node.replay(stream); status != Status::Success)
      return status;
  }
  return Status::Success;
}

Status klsim::destroyGraph(Graph *graph) {
  delete graph;
  return Status::Success;
}
