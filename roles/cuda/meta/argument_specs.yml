---
argument_specs:
  main:
    short_description: Find or install a CUDA toolkit, and swap /usr/local/cuda for the length of a build
    description:
      - Sets the fact C(cuda_toolkit_path), and the fact C(cuda_lease) for the C(lease) option of C(bazel_build) and
        C(governed_command). The lease is empty where the toolkit is the host's default.
    options:
      cuda_state:
        description:
          - V(present) finds or installs the toolkit. V(swapped) also points C(/usr/local/cuda) at it.
          - V(restored) puts the original back, unless a job holds the lease.
        type: str
        choices: [present, swapped, restored]
        default: present
      cuda_version:
        description: The toolkit to compile with, such as V(10.2). Empty means the host's default.
        type: raw
        default: ""
      cuda_toolkit_source:
        description:
          - Where to get that version when it is missing, as the C(source) of C(edgebuild.fleet.download).
          - A tar archive or a C(.deb), which may be one of NVIDIA's local repositories.
        type: raw
        default: {}
      cuda_grace_seconds:
        description: How long a swap waits for a job to take its lease before it is undone.
        type: int
        default: 300
      cuda_dir:
        description: The folder whose C(downloads) holds the archive while it is unpacked. By default C(build_dir).
        type: str
      cuda_user:
        description: The user who owns that folder. By default C(build_user); empty means the login user.
        type: str
