---
# An archive's folder is named by its checksum, so that another archive never overwrites a JDK in use.
__jdk_home: >-
  {{ __jdk_choice.home or '%s/%s-%s' | format(jdk_dir, __jdk_choice.version, __jdk_choice.source.sha256[:12]) }}
