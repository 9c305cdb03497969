# The data sets that a study can name, as in `path: data:curl`. None of their content is shipped.
# docs/reference/data.md gives their origins and licences.
curl:
  repository: https://github.com/curl/curl
  commit: 5c61e168698a72b87437d58ed728bcdea6d5db42
  sha256: 674a052458d8917c853515a2e24a54b3ed41e41e56a030c46fb80a9bfb560fab
redis:
  repository: https://github.com/redis/redis
  commit: 4f8cdc2a1ea53e42955af758aabffee67cb455dd
  sha256: 32598dd7474adfa2a8854de7fccedca1ae1a63b38caaa9c8a38c42f55a8ecf6f
tmux:
  repository: https://github.com/tmux/tmux
  commit: c1f947a3c5bc72a40c32dead736f84c4628791ec
  sha256: 41145b477cc971976ba2adb0a26c7dece8af1742510e4af3da18c5a5c6f934a2
pytest:
  repository: https://github.com/pytest-dev/pytest
  commit: df87db7b0462fb764ef73fa00561adf8ad047572
  sha256: 220fcf666e25d0090a3a8b0eabbbd5955f0f82982e045ba5f2b525947391e3aa
youtube-dl:
  repository: https://github.com/ytdl-org/youtube-dl
  commit: 956b8c585591b401a543e409accb163eeaaa1193
  sha256: 69daccd1ee4ed26c5d991b6e9b90506d172d3926ef6cbc1222e72346700ff0a7
cargo:
  repository: https://github.com/rust-lang/cargo
  commit: af373f761aa4e42b093c2e453078fd73c8ce54dd
  sha256: b543b8f9a26aa13d268fc1895747882b43ede8ba450bc7f5102db2f05bef4c8e
# These are free for tuning too.
nginx:
  repository: https://github.com/nginx/nginx
  commit: 3f6f7824d4e2eb1ac37dec76683d525ac0ff521c
  sha256: 70ba9161b2a54e1c87ffbc22f7c572d85c78473458906d7d89c9d00278a6e4b8
libuv:
  repository: https://github.com/libuv/libuv
  commit: 6179e7af87413396d5853a1c3722c8b5749336c8
  sha256: 564b1c27eb8ba274a00942698d44502503e6b574c545746cd50b1d6ee69e3b65
sphinx:
  repository: https://github.com/sphinx-doc/sphinx
  commit: e44a40eb2f810558ccd9da1425421270ccb81351
  sha256: 1766fa187a462a5014e00f9305154c8909117d5122870232b96e57278dae3599
homebrew:
  repository: https://github.com/Homebrew/brew
  commit: aad366ffaf6a8c94c66d35e4b990d42ac4195305
  sha256: 851dbeb6e313df07a16bc7445e991f89e719085914ae023e647d4ed4573020f8
scrapy:
  repository: https://github.com/scrapy/scrapy
  commit: 11079cb1c85b9e75a39a7269943c69d1a975d485
  sha256: d4a2862753ef064673a20d2a0b76275c568e4cbb05f4b1b0713f90b8f1b50613
celery:
  repository: https://github.com/celery/celery
  commit: 5dc781f0bd5f36186bfcc74e0a4f9f654452c69b
  sha256: 8f9209318fee42ee6ed4052c20551c72fb9de0048e6d523d9aec9f8357026cc4
openssh:
  repository: https://github.com/openssh/openssh-portable
  commit: 0ef0f5a839831c213f24e3f2ae434765c607fb50
  sha256: 98ed62e3dca4fa495e637c85453ad29f37dba81c79f88adec5006b79469bd43d
sway:
  repository: https://github.com/swaywm/sway
  commit: 6959a78a8f0d52f79ad7465135b3295307a5146a
  sha256: 17dea51a641519dcd9760781dbbcb2c38798193a7d9250fdfa26605d9a7e1202
express:
  repository: https://github.com/expressjs/express
  commit: a3714473feb3d2908add734d340e7755fd85e0a3
  sha256: 27145de7a96e8436273efb1fad36e34245cd5a42c8c8c080da8e07760df51c2b
jquery:
  repository: https://github.com/jquery/jquery
  commit: 51eb576cca6ffce252dc152bf8e91d5230a0d887
  sha256: 817e4d733b890b160b101ec6104bca83b6bf05bacffd38733f58c42103446f67
numpy:
  repository: https://github.com/numpy/numpy
  commit: 1f90bbb55e65e7de68921bc3f1a2d94492fdf689
  sha256: 37e089741b9e63e2eb3aab9c5143cb15ea80767bb306b9dfac122606641de140
hugo:
  repository: https://github.com/gohugoio/hugo
  commit: 7b5199fdeff7d7682e9f979f468d55bc7b67b934
  sha256: 50a67a96145b74a66d140f9a0f3fb05d76bc7c4c8d76261c5ce608e1aa252f36
sqlalchemy:
  repository: https://github.com/sqlalchemy/sqlalchemy
  commit: f35da7e2b9349a08b8de1f6bd3b07c8bf8616790
  sha256: a8285bdd8104d0be8df2dc66da5f841d775063402fae3d0e341f3761f6188817
libgit2:
  repository: https://github.com/libgit2/libgit2
  commit: 0551dfd4ad989b6a3d5683c0d4cf326c6efef929
  sha256: 642e2af75bd70cca886ab854abea4f5dd2eb13c9d766c6c23cb5adb385dfd9dc
ipython:
  repository: https://github.com/ipython/ipython
  commit: 7f0ee55684f08f5af18190aa58d4bb3018fb20d2
  sha256: ee30d5cff2e979af05390e29bf8d45a1a64d34a13778794479c38618baa1629a
jekyll:
  repository: https://github.com/jekyll/jekyll
  commit: 202df571314ba1d18e9fccd81d12aaad4a703c38
  sha256: eb7592ee8e81f4b7fc5ef906399505087a30262a287ae167f2ae61e17194393b
# For confirming only. The split was fixed before any policy ran on these.
ovs:
  repository: https://github.com/openvswitch/ovs
  commit: d6a632a9b16e5dca2e51eefded3a545e68ea6ba3
  sha256: 0e2f608046797d53269770f2d51e769d5a8bf331f3ff69e53c5c5bf60aab8dff
haproxy:
  repository: https://github.com/haproxy/haproxy
  commit: 50872daa6a857e82afc40b1c5161924aef4172d7
  sha256: 961515b70b1846c9cbb99fe6cd1e745a45b0c84dd7679e0c53a131019dfd149e
buildroot:
  repository: https://github.com/buildroot/buildroot
  commit: e991fa071605a78c17adba2ed26e07c3b8c95583
  sha256: ede5688f39d1696edf2eee3cfd8bb5a600d95cbcfc032f21b2da359e390d3075
iproute2:
  repository: https://github.com/iproute2/iproute2
  commit: ee2a4a86625688d8c2b468ec15d7ae35a4f5717f
  sha256: 0cea821aa7f4507a9c832dd13dad5a7e1c1cfced0197a9a70a1f11c6216da14f
networkmanager:
  repository: https://github.com/NetworkManager/NetworkManager
  commit: 355bc902994f8f616bc80dcb451455f7aeb6b809
  sha256: 857eb16d9d94c335031e3e127b18c702658f88a890633f9d8c54e8b98926f094
zfs:
  repository: https://github.com/openzfs/zfs
  commit: be7657e3f2788c4e5edb635d0bc5c24eff9eb2db
  sha256: f5b64d125dd84afb236336f927a3b33eec86946028388e2fc774b400e1d02e43
dpdk:
  repository: https://github.com/DPDK/dpdk
  commit: 38f72e500b3b159eca3ba2f4ca0e46a26a7cb057
  sha256: 47ae06f6e6cb26caa4beb84125ee7e3f4a66b975ee4ab6678d3faf203e130b78
strace:
  repository: https://github.com/strace/strace
  commit: 3e4d70a5e497dc924fba50766f1dc31081c7a59b
  sha256: 9917ad8d27573ef08af5f2ddd84151b8d2a53aa79ab48d84e726be433e4f11a4
util-linux:
  repository: https://github.com/util-linux/util-linux
  commit: 39465c780eed56034ed1440068a2722fc3331343
  sha256: 12a7d1393d25a60345aa37840e514508e802928602b7906976068b6d93e072a7

# Question logs for tuning.
locomo_1:
  repository: https://github.com/snap-research/LoCoMo
  commit: 3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376
  recipe: locomo_1
  sha256: a45d82636e76cb5a7a6cbc97a03e11fca2ccbe735124103180097fed2945801d
locomo_2:
  repository: https://github.com/snap-research/LoCoMo
  commit: 3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376
  recipe: locomo_2
  sha256: 5b030ef24478709328072cdf1d3553691e5276989f15af3b94d9a933b0e0c296
locomo_3:
  repository: https://github.com/snap-research/LoCoMo
  commit: 3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376
  recipe: locomo_3
  sha256: 81bd72690522e930096170a5cc5af3ab9e9dff36817e92c431db54e4dfd245b7
metatool:
  repository: https://github.com/HowieHwong/MetaTool
  commit: 35e81bb7576826e980c80fed8f8c0a2b4a1e6fbb
  recipe: metatool
  sha256: 088be8d4387c04507967c84fba3b53479758399f2e4ef3249b03f06b5395180c
curl_citations:
  repository: https://github.com/curl/curl
  commit: 5c61e168698a72b87437d58ed728bcdea6d5db42
  recipe: citations
  sha256: 2ffac1363ea19c14203e51f0f645307e71aed94695a2cb2e0e3d768b58b25038
git_citations:
  repository: https://github.com/git/git
  commit: 1a3e64c6c4a623626ff0687008732a8e007e2a1c
  recipe: citations
  sha256: 2614506950697e04f72adc53106a6f7399040eedc38b6cd3fc76830d9bddc96e
# Question logs for confirming only.
locomo_4:
  repository: https://github.com/snap-research/LoCoMo
  commit: 3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376
  recipe: locomo_4
  sha256: 08151a4ef460d8ab19ba08e657910628051fbde4155ea1b9f61ec5b9d5bdd11d
locomo_5:
  repository: https://github.com/snap-research/LoCoMo
  commit: 3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376
  recipe: locomo_5
  sha256: cda47387459336cd8cdda3f586ffbe5f7008111d7d6e8e05211166ddb35b18b9
locomo_6:
  repository: https://github.com/snap-research/LoCoMo
  commit: 3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376
  recipe: locomo_6
  sha256: 6bad65a8e94a2c61578fd929130c2fc196b772070a52fcbf4480b73d0f576146
locomo_7:
  repository: https://github.com/snap-research/LoCoMo
  commit: 3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376
  recipe: locomo_7
  sha256: 0997c83424cf0616b87918d7f7ba1a73822b3ea816d0c0137dc68c26de72515b
locomo_8:
  repository: https://github.com/snap-research/LoCoMo
  commit: 3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376
  recipe: locomo_8
  sha256: 1a7d475b3a24e3df40259acfa3c4a04b9b3ee66f2655d6af575a20e267c54e26
locomo_9:
  repository: https://github.com/snap-research/LoCoMo
  commit: 3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376
  recipe: locomo_9
  sha256: f9bd292d42890d5f215c4fe05fa9ac9ad8af96b375c838420c59507a27376142
locomo_10:
  repository: https://github.com/snap-research/LoCoMo
  commit: 3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376
  recipe: locomo_10
  sha256: 5ce20fbd038ec1e8edde7836ca0d524fde563951079e846ab2d1ab85a35b950f
ovs_citations:
  repository: https://github.com/openvswitch/ovs
  commit: d6a632a9b16e5dca2e51eefded3a545e68ea6ba3
  recipe: citations
  sha256: badd55e24d390164ffc4ef726c8b7fff2416073c530c6af039f019bdf2dfe70b
haproxy_citations:
  repository: https://github.com/haproxy/haproxy
  commit: 50872daa6a857e82afc40b1c5161924aef4172d7
  recipe: citations
  sha256: fddc48517ee3215ebfc09f0391711ee90609c3855549130a3818b9fcbb8d944f
buildroot_citations:
  repository: https://github.com/buildroot/buildroot
  commit: e991fa071605a78c17adba2ed26e07c3b8c95583
  recipe: citations
  sha256: 6091cc58163ad369991f71ac1b18de1377f67bd310bb74eaeb1cfc796b7f7f05
iproute2_citations:
  repository: https://github.com/iproute2/iproute2
  commit: ee2a4a86625688d8c2b468ec15d7ae35a4f5717f
  recipe: citations
  sha256: 90b03eebf1db4d871747699d3724e90ddc4133eb981e902e42fec617991e36c1
networkmanager_citations:
  repository: https://github.com/NetworkManager/NetworkManager
  commit: 355bc902994f8f616bc80dcb451455f7aeb6b809
  recipe: citations
  sha256: 54a359abf5aeca025f21c2b50f44a6cad9081f41bbecea4261c22c42808a4143
zfs_citations:
  repository: https://github.com/openzfs/zfs
  commit: be7657e3f2788c4e5edb635d0bc5c24eff9eb2db
  recipe: citations
  sha256: b30afb2f91e49355ca2a94e9b5db646fdbe679a6caeadf884c6f67f3b57205f8
dpdk_citations:
  repository: https://github.com/DPDK/dpdk
  commit: 38f72e500b3b159eca3ba2f4ca0e46a26a7cb057
  recipe: citations
  sha256: 7490e74bdb1df6d0caba23f432cd6cdaa425bb3d05fcdc9202aced1fafd4e01c

banking77_train:
  url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/train.csv
  sha256: b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b
banking77_test:
  url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/test.csv
  sha256: d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d
faa_birdstrikes:
  url: https://raw.githubusercontent.com/vega/vega-datasets/cad85578e232704bb0453544742440038038c6a2/data/birdstrikes.csv
  recipe: bird_strikes
  sha256: 0e3a65d717336c14616a9db62607ed8983267d494902ceabdd09e91ef01ce5ed
go_tools_commits:
  repository: https://github.com/golang/tools
  commit: 8f0f8c7bde0eea32e01e570a0e330c60a0cbaecc
  recipe: go_scopes
  sha256: 859346e31bb46472ce295952065b583f77fb06cffbc50cac97a2c6e27ae37c85
  # Nearly all of these have a person's name or address in their subject, or look as if they might.
  omit: >-
    828b47a8 0772d6a9 9f314517 6360b628 44ce4e29 bc228aa9 01d126b9 9233e122 babda130 f153a420
    70a59b2f 1e6c1e2b fb52877a b92578a5 987af8bd b405134d d187d998 08b24db4 b9c20f65 13850b3f
    cc511f46 537c4aa6 d5669276 ef396af5 e5c9e631 e81af278 bc089916 eb8352e3 126ef8f8 e8b9ff12
    27db7f40 e1e29657 8e85a283 12f8456a 29f5b8f0 52cb7724 a1191f37 51f72a19 b4d5569d 644a21fb
    17755156 71243088 6b505deb 27b81bef b71db7f4 1be7b45b 4e38c857 b451b9aa a5ff9564 851770f0
    a0d14bb1 133d2e05 ab8f7d90 093d7650 871b75fb 9f2124fb 9df76cfc 501f6851 444afab9 3eede9be
    4201ff03 a0cb59fb 1e11d05b 96cece04 240540d0 904c4641 9bb1e09c 828191dc d2a9e716 a1406b40
    11cfd4a6 c333e7a7 997111ba 341a07a3 b52cce75 87334f40
