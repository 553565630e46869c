/* For an nvcc that came without NVTX. With no profiler attached its calls do nothing, and so do
   these. */
#pragma once

#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII } nvtxMessageType_t;

typedef struct {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t messageType;
  union {
    const char* ascii;
  } message;
} nvtxEventAttributes_t;

#define WORKBOOK_NOTHING(result, name, ...) \
  static inline result name(__VA_ARGS__) { return (result)0; }
#define WORKBOOK_UNUSED __attribute__((unused))
WORKBOOK_NOTHING(void, nvtxMarkA, WORKBOOK_UNUSED const char* text)
WORKBOOK_NOTHING(void, nvtxMarkEx, WORKBOOK_UNUSED const nvtxEventAttributes_t* event)
WORKBOOK_NOTHING(int, nvtxRangePushA, WORKBOOK_UNUSED const char* text)
WORKBOOK_NOTHING(int, nvtxRangePushEx, WORKBOOK_UNUSED const nvtxEventAttributes_t* event)
WORKBOOK_NOTHING(int, nvtxRangePop, void)
WORKBOOK_NOTHING(nvtxRangeId_t, nvtxRangeStartA, WORKBOOK_UNUSED const char* text)
WORKBOOK_NOTHING(nvtxRangeId_t, nvtxRangeStartEx,
                 WORKBOOK_UNUSED const nvtxEventAttributes_t* event)
WORKBOOK_NOTHING(void, nvtxRangeEnd, WORKBOOK_UNUSED nvtxRangeId_t range)
WORKBOOK_NOTHING(void, nvtxNameOsThreadA, WORKBOOK_UNUSED uint32_t thread,
                 WORKBOOK_UNUSED const char* name)
#undef WORKBOOK_NOTHING
#undef WORKBOOK_UNUSED

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameOsThread nvtxNameOsThreadA
