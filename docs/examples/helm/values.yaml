image: shop:v1
host: shop.example.org
port: 8080
pause: 1m
progressDeadlineSeconds: 120
# For Helm 3: Ballast's image, with which a hook waits for each release.
ballastImage: ""
