---
__cuda_archive: "{{ cuda_dir }}/downloads/cuda-toolkit"
