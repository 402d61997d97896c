// Ranks over MPI. Link divfit::mpi to use this header.
#pragma once

#include <mpi.h>

#include <stdexcept>

#include "divfit/shards/ranks.hpp"

namespace divfit {

class MpiRanks final : public Ranks {
 public:
  // MPI must be running, with MPI_THREAD_SERIALIZED or more.
  explicit MpiRanks(MPI_Comm communicator = MPI_COMM_WORLD) : communicator_(communicator) {
    MPI_Comm_rank(communicator, &rank_);
    MPI_Comm_size(communicator, &size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

 private:
  void add_up(double* values, Index count) const override {
    if (MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count), MPI_DOUBLE, MPI_SUM,
                      communicator_) != MPI_SUCCESS) {
      throw std::runtime_error("MPI_Allreduce failed");
    }
  }

  MPI_Comm communicator_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace divfit
