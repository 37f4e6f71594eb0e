#include "jobs.hpp"

int main() {
  static top::Words s_axis;
  static top::Words m_axis;
  return tb::check_jobs([](const tb::Words& request, int reply_words) {
    tb::write_words(s_axis, request);
    kemflow_core(s_axis, m_axis);
    return tb::read_words(m_axis, reply_words);
  });
}
