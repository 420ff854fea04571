// A queue that allocates nothing: each item has a member `next`, and is in one list at a time.
#pragma once

#include <cstddef>
#include <utility>

namespace k1b {

template <class T>
class List {
 public:
  bool empty() const { return size_ == 0; }
  size_t size() const { return size_; }
  T& front() const { return *first_; }

  void push(T& item) {
    (empty() ? first_ : last_->next) = &item;
    last_ = &item;
    ++size_;
  }

  void push_front(T& item) {
    item.next = first_;
    first_ = &item;
    if (size_++ == 0) last_ = &item;
  }

  // Needs an item. The list does not touch it again.
  T& pop() {
    T& item = *first_;
    if (--size_ > 0) first_ = item.next;
    return item;
  }

  void append(const List& more) {
    if (more.empty()) return;
    (empty() ? first_ : last_->next) = more.first_;
    last_ = more.last_;
    size_ += more.size_;
  }

  // Up to `count` items from the front.
  List take(size_t count) {
    List taken;
    while (!empty() && taken.size() < count) taken.push(pop());
    return taken;
  }

  // The first with the least key. Needs an item.
  template <class Key>
  T& least_by(Key key) const {
    T* least = first_;
    for (T* each = first_; each != last_;) {
      each = each->next;
      if (key(*each) < key(*least)) least = each;
    }
    return *least;
  }

  // Needs the item to be in the list. The others keep their order.
  void remove(const T& item) {
    for (List rest = std::exchange(*this, {}); !rest.empty();) {
      T& each = rest.pop();
      if (&each != &item) push(each);
    }
  }

 private:
  T* first_ = nullptr;
  T* last_ = nullptr;
  size_t size_ = 0;
};

}  // namespace k1b
