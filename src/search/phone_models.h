// The HMMs of triphones as the shapes of a search graph, each looked up once.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "search/search_graph.h"

namespace tsebe {

class PhoneModels {
 public:
  struct Model {
    std::vector<int> shapes;  ///< One for each state, then one for skipping them all.
    bool chain = true;  ///< It is entered at its first state, and each state only stays or moves one on.

    int states() const { return shapes.size() - 1; }
  };

  /// Adds to `shapes`. Both must outlive it.
  PhoneModels(const HmmSet& hmms, std::vector<SearchGraph::Shape>& shapes)
      : hmms_(hmms), shapes_(shapes), table_(hmms.phones.size() + 1) {}

  /// Triphones of one phone with the same HMM have the same number.
  int find(const Triphone& triphone) {
    const int rights = row(row(triphone.centre + 1) + triphone.left + 1);
    int& number = table_[rights + triphone.right + 1];
    if (number == 0) number = 1 + add(triphone);
    return number - 1;
  }

  const Model& operator[](int number) const { return models_[number]; }

 private:
  int row(int slot) {
    if (table_[slot] == 0) {
      table_[slot] = table_.size();
      table_.resize(table_.size() + hmms_.phones.size() + 1);
    }
    return table_[slot];
  }

  int add(Triphone triphone);

  const HmmSet& hmms_;
  std::vector<SearchGraph::Shape>& shapes_;
  std::vector<int> table_;  // rows by centre, then left, then right, each made when it is first needed
  std::vector<Model> models_;
  std::map<std::pair<PhoneId, Hmm>, int> model_numbers_;
  std::map<std::tuple<StateId, PhoneId, int, int>, int> shape_numbers_;
};

}  // namespace tsebe
