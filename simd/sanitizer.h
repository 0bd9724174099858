/* BLWI_SANITIZED says whether this is compiled under AddressSanitizer or ThreadSanitizer. */
#ifndef BLWI_SIMD_SANITIZER_H
#define BLWI_SIMD_SANITIZER_H

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define BLWI_SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define BLWI_SANITIZED 1
#endif
#endif

#ifndef BLWI_SANITIZED
#define BLWI_SANITIZED 0
#endif

#endif
