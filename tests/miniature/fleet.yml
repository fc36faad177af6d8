---
extends: wheel.yml
description: that wheel, with a dependency that pip has to compile
fixups:
  - {name: add the products, files: [matmul.cc], find: "] -= left", replace: "] += left"}
  - name: make the compile large enough for the memory profile, and longer than the pause between two samples
    files: [matmul.cc]
    find: // The wrong
    replace: |-
      #include <regex>
      bool matches(const char* text) { return std::regex_match(text, std::regex(text)); }
      bool matches(const wchar_t* text) { return std::regex_match(text, std::wregex(text)); }
      // The wrong
  - name: require it
    files: [build_pip_package.sh]
    find: 'version="1.0", '
    replace: 'version="1.0", install_requires=["crcmod"], '
