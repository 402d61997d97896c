// Assertions shared by the test suites.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>

// The statement throws std::invalid_argument, with `text` in its message.
#define EXPECT_REJECTED(statement, text)  \
  EXPECT_THAT([&] { (void)(statement); }, \
              ::testing::ThrowsMessage<std::invalid_argument>(::testing::HasSubstr(text)))
